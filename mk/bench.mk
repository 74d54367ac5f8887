# What parc bench needs, and a use of it.

# parc bench counts the CPUs that it may use as a compiled program does.
$(BUILD)/libparc.a: $(BUILD)/obj/runtime/threads/cpus.o

crowded: all ## time eight threads on one CPU beside one thread
	taskset -c 0 $(BUILD)/parc bench bench/crowded/*.par --threads 1,8 </dev/null

.PHONY: crowded
