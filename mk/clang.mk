# Unlike gcc, clang warns of every nested initialiser that leaves its last fields zero.
CLANG_FLAGS := -Wno-missing-field-initializers

ifneq ($(findstring clang,$(shell $(CC) --version 2>/dev/null)),)
PROJECT_FLAGS += $(CLANG_FLAGS)
endif
