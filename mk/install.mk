# Installation, the source tarball and the Debian package. See docs/install.md.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.* VERSION\[\] = "\(.*\)";/\1/p' src/driver/*.c)
PACKAGING := $(BUILD)/packaging

# ---- The manual page and the completions, which are printed from parc's tables of options

DESCRIBE_OBJECTS := $(patsubst packaging/describe/%.c,$(PACKAGING)/%.o,$(wildcard packaging/describe/*.c))
DESCRIPTIONS := $(addprefix $(PACKAGING)/,parc.1 parc.bash parc.zsh parc.fish)
C_FILES += $(call files_in,packaging,*.[ch])

# So that `sudo make install` after `make` leaves nothing of root's in the build folder. Unless
# they are named here, make deletes the generated sources, and the next make builds them again.
all: $(GENERATED) $(DESCRIPTIONS)

$(PACKAGING)/%.o: packaging/describe/%.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) $(OPT) -c -o $@ $<

$(PACKAGING)/describe: $(DESCRIBE_OBJECTS) $(PRIMITIVES) $(BUILD)/libparc.a
	$(CC) $(OPT) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(PACKAGING)/parc.1: $(PACKAGING)/describe packaging/parc.1.in
	$< manual > $@.tables
	sed -e 's/@VERSION@/$(VERSION)/' -e '/@TABLES@/{r $@.tables' -e 'd}' packaging/parc.1.in > $@

$(PACKAGING)/parc.bash: $(PACKAGING)/describe packaging/completion.bash
	$< bash > $@ && cat packaging/completion.bash >> $@

$(PACKAGING)/parc.zsh $(PACKAGING)/parc.fish: $(PACKAGING)/parc.%: $(PACKAGING)/describe
	$< $* > $@

# ---- Installing. The root reaches the script through the environment, so it may hold any character.

install uninstall: export ROOT = $(DESTDIR)$(patsubst ~%,$(HOME)%,$(PREFIX))

install: all ## install under PREFIX (/usr/local), within DESTDIR
	packaging/install $(BUILD) "$$ROOT"

uninstall: ## remove what `make install` put there
	packaging/install --undo "$$ROOT"

# ---- Packages

DISTRIBUTED := $(wildcard Makefile LICENSE *.md .ci .clang-* .gitignore \
                          bench docs editors mk packaging samples scripts src stdlib tests)

dist: ## make the source tarball, in the build folder
	@mkdir -p $(BUILD)
	tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX \
	    --exclude=__pycache__ --exclude=node_modules --transform='s|^|parc-$(VERSION)/|S' \
	    --file=$(PACKAGING).part $(DISTRIBUTED)
	mv $(PACKAGING).part $(BUILD)/parc-$(VERSION).tar.gz

deb: all ## make the Debian package, in the build folder
	@scripts/install-packages deb
	$(RM) -r $(PACKAGING)/debian
	packaging/install $(BUILD) $(PACKAGING)/debian/usr
	packaging/make-deb $(PACKAGING)/debian $(VERSION) $(BUILD)

.PHONY: install uninstall dist deb

-include $(wildcard $(PACKAGING)/*.d)
