# Builds parc. `make help` lists the targets. Everything that is made goes under $(BUILD).

BUILD ?= build
OPT ?= -O2
PYTHON ?= python3
JOBS ?= $(shell nproc)

PROJECT_FLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Isrc -I$(BUILD)/gen
COMPILE = $(CC) $(PROJECT_FLAGS) $(WERROR) -MMD -MP $(CPPFLAGS) $(CFLAGS)
LIBS := -lisl -ljansson -lffi -lnettle -lm -pthread
CHECK_LIBS = $(shell pkg-config --libs check)

files_in = $(sort $(shell find $(1) -type f -name '$(2)' 2>/dev/null))

# ---- The compiler

GENERATED := $(patsubst src/%.l,$(BUILD)/gen/%.c,$(wildcard src/lexer/*.l)) \
             $(patsubst src/%.y,$(BUILD)/gen/%.c,$(wildcard src/parser/*.y))
COMPILER_SOURCES := $(filter-out src/runtime/% src/driver/main.c,$(call files_in,src,*.c))
COMPILER_OBJECTS := $(COMPILER_SOURCES:src/%.c=$(BUILD)/obj/%.o) $(GENERATED:.c=.o)

# What programs are built from. parc finds it beside its own executable.
SUPPORT := $(BUILD)/lib/parc
# The MPI transport stays source, which the user's own mpicc compiles.
RUNTIME_SOURCES := $(filter-out src/runtime/mpi/%,$(call files_in,src/runtime,*.c))
RUNTIME_OBJECTS := $(RUNTIME_SOURCES:src/%.c=$(BUILD)/obj/%.o)
RUNTIME_HEADERS := $(patsubst src/%,$(SUPPORT)/include/%,$(call files_in,src/runtime,*.h))
# parc exports these too, because the interpreter looks them up by name.
PRIMITIVES := $(filter $(BUILD)/obj/runtime/library/%,$(RUNTIME_OBJECTS))
# The models of networks and the layouts of arrays serve programs and parc alike.
MACHINES := $(filter $(addprefix $(BUILD)/obj/runtime/,machine/% distributed/layout.o),$(RUNTIME_OBJECTS))

all: $(BUILD)/parc $(addprefix $(SUPPORT)/,libpar.a stdlib pages mpi) ## build parc (the default); installs nothing

$(BUILD)/parc: $(BUILD)/obj/driver/main.o $(PRIMITIVES) $(BUILD)/libparc.a
	$(CC) $(OPT) $(CFLAGS) $(LDFLAGS) -rdynamic -o $@ $^ $(LIBS)

$(BUILD)/libparc.a: $(COMPILER_OBJECTS) $(MACHINES)
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/obj/%.o: src/%.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -g $(OPT) -c -o $@ $<

$(BUILD)/gen/%.o: $(BUILD)/gen/%.c | $(GENERATED)
	$(COMPILE) -g $(OPT) -c -o $@ $<

$(BUILD)/gen/%.c $(BUILD)/gen/%.h: src/%.l
	@mkdir -p $(@D)
	flex --header-file=$(BUILD)/gen/$*.h -o $(BUILD)/gen/$*.c $<

$(BUILD)/gen/%.c $(BUILD)/gen/%.h: src/%.y
	@mkdir -p $(@D)
	bison -Wall -Werror --header=$(BUILD)/gen/$*.h -o $(BUILD)/gen/$*.c $<

# ---- The runtime, which is optimised whatever OPT says, and the standard library

$(BUILD)/obj/runtime/%.o: src/runtime/%.c
	@mkdir -p $(@D)
	$(COMPILE) -O3 -fPIE -ffp-contract=off -fno-math-errno -fno-trapping-math -c -o $@ $<

# The archive is newer than every header, so the build cache need look at nothing else.
$(SUPPORT)/libpar.a: $(RUNTIME_OBJECTS) $(RUNTIME_HEADERS)
	@mkdir -p $(@D)
	$(RM) $@ && $(AR) rcs $@ $(RUNTIME_OBJECTS)

$(SUPPORT)/include/%.h: src/%.h
	@mkdir -p $(@D)
	cp $< $@

$(SUPPORT)/stdlib: $(wildcard stdlib stdlib/*)
	@mkdir -p $(@D)
	$(RM) -r $@ && cp -R stdlib $@

$(SUPPORT)/pages: $(wildcard src/driver/pages src/driver/pages/*)
	@mkdir -p $(@D)
	$(RM) -r $@ && cp -R src/driver/pages $@

$(SUPPORT)/mpi: $(wildcard src/runtime/mpi src/runtime/mpi/*.c)
	$(RM) -r $@ && mkdir -p $@ && cp $(filter %.c,$^) $@

# ---- Tests, benchmarks and linters

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*_test.c))
C_FILES = $(call files_in,src tests bench,*.[ch])
TIDY_STAMPS = $(patsubst %,$(BUILD)/tidy/%.ok,$(COMPILER_SOURCES) $(RUNTIME_SOURCES) src/driver/main.c)
# A make of its own, started once the packages are there.
REMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

unit-tests: all $(UNIT_TESTS) ## build the unit tests without running them

define link_unit_test
@mkdir -p $(@D)
$(COMPILE) -g $(OPT) $(LDFLAGS) -rdynamic -o $@ $< $(filter %.o %.a,$^) $(CHECK_LIBS) $(LIBS)
endef

$(BUILD)/unit/runtime_%: tests/unit/runtime_%.c $(SUPPORT)/libpar.a
	$(link_unit_test)

$(BUILD)/unit/%: tests/unit/%.c $(PRIMITIVES) $(BUILD)/libparc.a
	$(link_unit_test)

demo: ## compile, explain and run the postfix sums
	@scripts/install-packages build
	@$(REMAKE) -s all
	@scripts/demo $(BUILD)/parc

test: ## run all tests, or those in TESTS="FILE FOLDER ..."
	@scripts/install-packages build test
	@$(REMAKE) -s unit-tests
	$(PYTHON) tests/run.py --build $(BUILD) $(TESTS)

bench: ## time Par programs beside hand-written OpenMP
	@scripts/install-packages build bench
	@$(REMAKE) -s all
	$(PYTHON) bench/run.py --parc $(BUILD)/parc

lint: ## clang-format, a build with -Werror, clang-tidy and mypy
	@scripts/install-packages build test lint
	@clang-format --dry-run -Werror $(C_FILES)
	@$(REMAKE) -s -k BUILD=$(BUILD)/lint OPT=-O0 WERROR=-Werror unit-tests tidy
	mypy --strict --cache-dir $(BUILD)/mypy $(call files_in,tests,*.py)
	mypy --strict --cache-dir $(BUILD)/mypy $(call files_in,bench,*.py)

tidy: $(TIDY_STAMPS)

# The object stands for the source and all its headers.
$(BUILD)/tidy/src/%.c.ok: $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet src/$*.c -- $(PROJECT_FLAGS) -fno-caret-diagnostics
	@touch $@

format: ## reformat all C files in place
	clang-format -i $(C_FILES)

clean: ## remove everything that was built
	$(RM) -r $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile mk/*.mk | awk -F'|' '{ printf "make %-11s %s\n", $$1, $$2 }'
	@echo 'Variables: BUILD=$(BUILD) OPT=$(OPT) JOBS=$(JOBS) CC CFLAGS LDFLAGS'

include $(wildcard mk/*.mk)

.PHONY: all unit-tests demo test bench lint tidy format clean help
.DELETE_ON_ERROR:
.SUFFIXES:

-include $(call files_in,$(addprefix $(BUILD)/,obj gen unit),*.d)
