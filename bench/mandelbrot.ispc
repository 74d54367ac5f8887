// One row of the Mandelbrot set, for mandelbrot.c.
export void iterate_row(uniform int count[], uniform int size, uniform double cy, uniform int limit) {
    foreach (j = 0 ... size) {
        double cx = 2.5d * j / size - 2.0d, x = 0, y = 0;
        int n = 0;
        for (; n < limit && x * x + y * y <= 4.0d; n++) {
            unmasked { // a lane that has left the loop keeps its count, and needs nothing else
                double t = x * x - y * y + cx;
                y = 2.0d * x * y + cy;
                x = t;
            }
        }
        count[j] = n;
    }
}
