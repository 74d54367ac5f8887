// Times messages in SimGrid. Usage: simgrid PLATFORM BYTES START_UP, with a line for each message
// on standard input: the hosts at which it stops. Prints when the last has arrived, in seconds.
#include <simgrid/s4u.hpp>

#include <iostream>
#include <sstream>

namespace s4u = simgrid::s4u;

int main(int argc, char **argv) {
    s4u::Engine engine(&argc, argv);
    engine.load_platform(argv[1]);
    uint64_t bytes = std::stoull(argv[2]);
    double start_up = std::stod(argv[3]);
    for (std::string line; std::getline(std::cin, line);) {
        std::vector<s4u::Host *> stops;
        std::istringstream names(line);
        for (std::string name; names >> name;)
            stops.push_back(engine.host_by_name(name));
        s4u::Actor::create("message", stops[0], [=] {
            s4u::this_actor::sleep_for(start_up);
            for (size_t k = 1; k < stops.size(); k++)
                s4u::Comm::sendto(stops[k - 1], stops[k], bytes);
        });
    }
    engine.run();
    std::cout.precision(15);
    std::cout << s4u::Engine::get_clock() << '\n';
}
