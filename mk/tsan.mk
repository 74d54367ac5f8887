# The runtime and its unit tests under ThreadSanitizer; tests/command/tsan_test.py runs them.

TSAN := $(BUILD)/tsan
# Parking leaves functions without returning, which would overflow the sanitizer's list of calls.
TSAN_FLAGS := -O1 -g1 -fsanitize=thread --param=tsan-instrument-func-entry-exit=0
TSAN_COMPILE = gcc $(PROJECT_FLAGS) -MMD -MP $(TSAN_FLAGS)
TSAN_FOLDERS := $(patsubst %,src/runtime/%,core threads net library)

$(TSAN)/obj/%.o: src/%.c
	@mkdir -p $(@D)
	$(TSAN_COMPILE) -c -o $@ $<

$(TSAN)/libpar.a: $(patsubst src/%.c,$(TSAN)/obj/%.o,$(wildcard $(TSAN_FOLDERS:%=%/*.c)))
	$(RM) $@ && $(AR) rcs $@ $^

# What has no threads of its own comes from the ordinary archive.
$(TSAN)/%_test: tests/unit/%_test.c $(TSAN)/libpar.a $(SUPPORT)/libpar.a
	$(TSAN_COMPILE) -o $@ $< $(filter %.a,$^) $(CHECK_LIBS) -lm

# A compiled program, from the output of `parc emit`.
%.tsan: %.c $(TSAN)/libpar.a $(SUPPORT)/libpar.a
	gcc -std=gnu11 -Isrc -fno-strict-aliasing $(TSAN_FLAGS) -o $@ $^ -lm

-include $(call files_in,$(TSAN),*.d)
