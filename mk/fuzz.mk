# The fuzzer: the compiler's own sources, built by clang with libFuzzer, ASan and UBSan.

FUZZ := $(BUILD)/fuzz
FUZZ_OPT ?= -O0
FUZZ_SECONDS ?= 60
FUZZ_COMPILE = clang $(PROJECT_FLAGS) -MMD -MP $(FUZZ_OPT) -gline-tables-only \
               -fsanitize=address,undefined -fno-sanitize-recover=all
# Tracing comparisons would halve the speed, and the dictionary supplies the words.
FUZZ_COVERAGE := -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth
FUZZ_OBJECTS := $(patsubst src/%.c,$(FUZZ)/obj/%.o, \
                  $(filter-out src/driver/% src/interp/%,$(COMPILER_SOURCES)) \
                  src/runtime/library/fortran/format.c) \
                $(GENERATED:$(BUILD)/%.c=$(FUZZ)/%.o)

$(FUZZ)/obj/%.o: src/%.c | $(GENERATED)
	@mkdir -p $(@D)
	$(FUZZ_COMPILE) $(FUZZ_COVERAGE) -c -o $@ $<

$(FUZZ)/gen/%.o: $(BUILD)/gen/%.c | $(GENERATED)
	@mkdir -p $(@D)
	$(FUZZ_COMPILE) $(FUZZ_COVERAGE) -c -o $@ $<

$(FUZZ)/%.o: tests/fuzz/%.c
	@mkdir -p $(@D)
	$(FUZZ_COMPILE) -c -o $@ $<

$(FUZZ)/target: $(FUZZ)/target.o $(FUZZ)/mutator.o $(FUZZ_OBJECTS) $(SUPPORT)/libpar.a
	$(FUZZ_COMPILE) -fsanitize=fuzzer -o $@ $^ -lisl -lm

-include $(call files_in,$(FUZZ),*.d)
