BIN := .venv/bin
# Once chosen, a Python stays until another is named.
PYTHON ?= $(if $(realpath $(BIN)/python),$(BIN)/python,python3)
READY := .venv/.installed
export PATH := $(CURDIR)/$(BIN):$(PATH)
export DENO_NO_UPDATE_CHECK := 1

.PHONY: book site install test firefox colab studies bench published browser
.DELETE_ON_ERROR:

book: site  ## build the book, and serve it
	$(BIN)/python book/serve.py

site: _build/html/.built  ## build the book into _build/html

install: $(READY)  ## only install into .venv

test: browser  ## run every check
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/pytest --ignore tests/site --ignore tests/notebooks
	$(MAKE) site  # runs every cell of every lesson, and stops at an error
	$(BIN)/pytest tests/site
	$(BIN)/pytest tests/notebooks

firefox: site  ## test the site in Firefox
	CTRVIZ_BROWSER=firefox $(BIN)/pytest tests/site

studies: $(READY)  ## rerun the recorded studies; resumes if interrupted
	$(BIN)/python -m ctrviz.studies

bench: $(READY) .peers/.installed  ## measure beside the peers; resumes if interrupted
	PYTHONPATH=.peers $(BIN)/python -m benchmarks.run $(BENCH)
	$(BIN)/python -m benchmarks.report

published: $(READY)  ## score the recommenders on DeepCF's splits, in the folder DEEPCF
	$(BIN)/python -m benchmarks.published $(DEEPCF)
	$(BIN)/python -m benchmarks.report

colab: browser .colab/.installed  ## run the lessons and live widgets on Colab's versions
	PATH=$(CURDIR)/.colab/bin:$$PATH TQDM_DISABLE=1 .colab/bin/pytest --nbval-lax --nbval-current-env lessons
	PATH=$(CURDIR)/.colab/bin:$$PATH .colab/bin/pytest --confcutdir tests/notebooks tests/notebooks
	.colab/bin/pytest --confcutdir tests/site tests/site/test_player.py tests/site/test_playground_programs.py

browser: $(READY)
	@$(BIN)/python -m tests.browsers

# The script touches its stamp only when it installs something.
$(READY) .colab/.installed: FORCE
	@$(PYTHON) scripts/install.py $(@D)

# A lesson depends on the whole library, so any change reruns them all.
SOURCES := $(shell find book lessons ctrviz -type f -not -path '*/__pycache__/*' -not -path '*/.ipynb_checkpoints/*' -not -path '*/ctrviz-files/*')
_build/html/.built: $(READY) $(SOURCES) _config.yml _toc.yml _build/address
	rm -rf _build/html _build/.doctrees
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going
	touch $@

# Rewritten only when the repository's address changes, which makes the site stale.
_build/address: FORCE
	@mkdir -p _build
	@{ echo "$$CTRVIZ_REPOSITORY"; git remote get-url origin 2>/dev/null; } | cksum > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@
FORCE:

.peers/.installed: benchmarks/requirements.txt | $(READY)
	$(BIN)/pip install --no-deps --upgrade --target .peers -r $<
	touch $@
