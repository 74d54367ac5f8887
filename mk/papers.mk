papers: ## recompute the papers' figures on the simulated machines
	@scripts/install-packages build
	@$(REMAKE) -s all
	@$(PYTHON) bench/papers/papers.py --parc $(BUILD)/parc

.PHONY: papers
