# The fuzzer: the compiler's own sources, built by clang with libFuzzer, ASan and UBSan.
# See docs/fuzzing.md.

FUZZ := $(BUILD)/fuzz
FUZZ_OPT ?= -O1
FUZZ_SECONDS ?= 300
FUZZ_FORMS ?= mod f90 f par
FUZZ_COMPILE = clang $(PROJECT_FLAGS) $(CLANG_FLAGS) -MMD -MP $(FUZZ_OPT) -gline-tables-only \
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

define run_fuzzer
@scripts/install-packages build test
@$(REMAKE) -s FUZZ=$(FUZZ) FUZZ_OPT=$(FUZZ_OPT) $(FUZZ)/target
for form in $(FUZZ_FORMS); do tests/fuzz/run $(FUZZ) $$form $(1) || exit; done
endef

fuzz: ## fuzz the front ends, for FUZZ_SECONDS in each form of source
	$(call run_fuzzer,-max_total_time=$(FUZZ_SECONDS))

# So few runs do not repay an optimised build.
fuzz-check: FUZZ = $(BUILD)/fuzz-check
fuzz-check: FUZZ_OPT = -O0
fuzz-check: ## a short run of the fuzzer from a fixed seed
	@$(RM) -r $(addprefix $(FUZZ)/,$(FUZZ_FORMS))
	$(call run_fuzzer,-seed=1 -runs=1000)

.PHONY: fuzz fuzz-check

-include $(call files_in,$(FUZZ),*.d)
