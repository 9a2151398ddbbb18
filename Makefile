PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
# The lessons' kernel is whichever python comes first.
export PATH := $(CURDIR)/$(BIN):$(PATH)
export DENO_NO_UPDATE_CHECK := 1

.PHONY: book site test colab studies bench published chromium
.DELETE_ON_ERROR:

book: site  ## build the book, and serve it
	$(BIN)/python book/serve.py

site: _build/html/.built  ## build the book into _build/html

test: chromium $(READY)  ## run every check
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/pytest --ignore tests/site --ignore tests/colab
	$(MAKE) site  # runs every cell of every lesson, and stops at an error
	$(BIN)/pytest tests/site

studies: $(READY)  ## rerun the recorded studies; resumes if interrupted
	$(BIN)/python -m ctrviz.studies

bench: $(READY) .peers/.installed  ## measure beside the peers; resumes if interrupted
	PYTHONPATH=.peers $(BIN)/python -m benchmarks.run $(BENCH)
	$(BIN)/python -m benchmarks.report

published: $(READY)  ## score the recommenders on DeepCF's splits, in the folder DEEPCF
	$(BIN)/python -m benchmarks.published $(DEEPCF)
	$(BIN)/python -m benchmarks.report

colab: chromium .colab/.installed  ## run the lessons and live widgets on Colab's versions
	PATH=$(CURDIR)/.colab/bin:$$PATH TQDM_DISABLE=1 .colab/bin/pytest --nbval-lax --nbval-current-env lessons
	PATH=$(CURDIR)/.colab/bin:$$PATH .colab/bin/pytest --noconftest tests/colab
	.colab/bin/pytest --confcutdir tests/site tests/site/test_player.py tests/site/test_playground_programs.py

chromium:
	@command -v chromium || command -v chromium-browser || command -v google-chrome || { \
	  echo "The site's tests need Chromium on PATH. Get it with 'sudo apt-get install chromium'"; \
	  echo "(Debian), 'sudo snap install chromium' (Ubuntu) or 'brew install --cask chromium' (macOS)."; \
	  exit 1; }

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("ctrviz needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install $$(grep '^torch==' requirements.txt)
	$(BIN)/pip install -r requirements.txt
	$(BIN)/pip install --no-deps --no-build-isolation -e .
	touch $@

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

.colab/.installed: tests/colab/requirements.txt pyproject.toml
	$(PYTHON) -m venv .colab
	.colab/bin/pip install -r $< -e .
	touch $@
