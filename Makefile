# Two environments: .venv holds a compiled copy for playing, and .venv-dev runs the checkout itself, uncompiled.
PYTHON ?= python3
FAST := .venv
DEV := .venv-dev
NEWEST := .venv-3.14
SIMCLI := $(FAST)/bin/simcli
PIP = bin/python -m pip install --quiet --disable-pip-version-check
SOURCES := pyproject.toml setup.py $(sort $(shell find simcli strategies examples -name __pycache__ -prune -o -type f -print))
# mypyc also builds into the engine the `Final` constants of files that it does not compile.
COMPILED := pyproject.toml setup.py $(shell grep -lE '^. compiled by mypyc|: Final' $(filter %.py,$(SOURCES)))
NEEDS = $(PYTHON) -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]$(1), sep="\n")'

.PHONY: run rates study test test-slow test-3.14 lint bench alarms verdicts chances versions waits strength intervals search players mcts openspiel clean always

run: $(FAST)/.installed
	@$(SIMCLI) run wildcard -n 10000 $(ARGS)
	@echo "To type simcli commands yourself, first run: . $(FAST)/bin/activate"

RUNS = results/runs
RULES = revised

# Draws $(RUNS)/rates/rates.png. RULES=original asks about the rules as they were written.
rates: $(FAST)/.installed
	@$(SIMCLI) value wildcard --card food,wood,metal,gold -p learned --rules $(RULES) -n 3000 --out $(RUNS)/rates --overwrite

# ARGS=--resume keeps the finished stages; ARGS="--scale 0.05" is a trial. Without -P, the checkout would be imported.
study: $(FAST)/.installed
	PYTHONPATH=studies $(FAST)/bin/python -P -m wildcard $(ARGS)

# The engine must play the same uncompiled, so its tests run twice. All other code is the same in both environments.
ENGINE_TESTS := $(addprefix tests/,engine games authoring/test_own_actions.py learning/test_network.py strategies commands/test_run.py)

test: $(DEV)/.installed $(FAST)/.with-test
	$(DEV)/bin/pytest -q -n auto -m "not compiled" $(ENGINE_TESTS) tests/test_install.py $(ARGS) || [ $$? = 5 ]
	$(FAST)/bin/pytest -q -n auto -m "not install and not slow" $(ARGS)

test-slow: $(FAST)/.with-test
	$(FAST)/bin/pytest -q -m slow $(ARGS)

# Users' own code meets the interpreter most closely, so its tests also run on the newest Python, uncompiled.
USERS_TESTS := $(addprefix tests/,authoring/test_own_classes.py authoring/test_own_secrets.py loading/test_user_strategies.py running/test_carryover.py)

test-3.14: $(NEWEST)/.installed
	$(NEWEST)/bin/pytest -q -n auto -m "not compiled" $(USERS_TESTS) $(ARGS)

lint: $(DEV)/.installed
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports

bench: $(FAST)/.with-bench
	OPENBLAS_NUM_THREADS=1 $(FAST)/bin/python benchmarks/speed.py
	$(FAST)/bin/python benchmarks/plain_games.py
	$(FAST)/bin/python benchmarks/loading.py
	$(FAST)/bin/python benchmarks/cards.py
	$(FAST)/bin/python benchmarks/decks.py
	$(FAST)/bin/python benchmarks/scale.py $(ARGS)

alarms: $(FAST)/.installed
	$(FAST)/bin/python benchmarks/cards.py alarms

verdicts: $(FAST)/.installed
	$(FAST)/bin/python benchmarks/verdicts.py $(ARGS)

chances: $(FAST)/.installed
	OPENBLAS_NUM_THREADS=1 $(FAST)/bin/python benchmarks/chances.py

versions: $(FAST)/.installed
	$(FAST)/bin/python benchmarks/versions.py $(ARGS)

waits: $(FAST)/.with-bench
	$(FAST)/bin/python benchmarks/waits.py $(ARGS)

strength: $(FAST)/.with-bench
	OPENBLAS_NUM_THREADS=1 $(FAST)/bin/python benchmarks/learning.py $(ARGS)

GAMES = examples/court.py $(wildcard ../shared/games/marches.py ../shared/games/dominion.py)

intervals: $(FAST)/.installed
	OPENBLAS_NUM_THREADS=1 $(FAST)/bin/python benchmarks/intervals.py $(GAMES) $(ARGS)

search: $(FAST)/.installed
	$(FAST)/bin/python benchmarks/search.py $(ARGS)

players: $(FAST)/.installed
	OPENBLAS_NUM_THREADS=1 $(FAST)/bin/python benchmarks/train_players.py $(ARGS)

mcts: $(FAST)/.with-bench
	$(FAST)/bin/python benchmarks/openspiel_mcts.py

openspiel: $(FAST)/.with-bench
	$(FAST)/bin/python benchmarks/openspiel_games.py

clean:
	rm -rf $(FAST) $(DEV) $(NEWEST) build dist *.egg-info

$(FAST)/.made $(DEV)/.made:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "simcli needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(@D)
	@touch $@

$(NEWEST)/.made:
	@rm -rf $(@D)
	@if python3.14 -V >/dev/null 2>&1; then python3.14 -m venv $(@D); \
	elif command -v micromamba >/dev/null; then micromamba create -y -q -p "$(CURDIR)/$(@D)" -c conda-forge python=3.14 pip; \
	else echo "Python 3.14 cannot be tested: neither python3.14 nor micromamba is on the PATH. Install one." >&2; exit 1; fi
	@touch $@

$(NEWEST)/.installed: $(NEWEST)/.made pyproject.toml setup.py
	@$(NEWEST)/$(PIP) -e . hypothesis psutil pytest pytest-xdist
	@touch $@

# This list changes only when a file is added or deleted, which also calls for a new install.
$(FAST)/.sources: $(FAST)/.made always
	@echo $(SOURCES) | cmp -s - $@ || echo $(SOURCES) > $@

# The libraries are installed while the engine compiles.
$(FAST)/.compiled: $(FAST)/.sources $(COMPILED)
	@echo "Installing simcli and compiling its engine. This takes a minute or two, once."
	@$(call NEEDS,["dependencies"]) > $@.txt
	@$(FAST)/$(PIP) -r $@.txt & libraries=$$!; $(FAST)/$(PIP) --no-deps .; built=$$?; wait $$libraries && exit $$built
	@mv $@.txt $@

# Other files that were edited are only copied.
$(FAST)/.installed: $(FAST)/.compiled $(SOURCES)
	@site=$$($(FAST)/bin/python -c 'import sysconfig; print(sysconfig.get_path("platlib"))'); \
	for file in $(filter simcli/% strategies/% examples/%,$?); do \
		to=$${file#strategies/}; case $$to in examples/*) to=simcli_$$to;; esac; \
		[ ! -e "$$site/$$to" ] || cmp -s $$file "$$site/$$to" || cp $$file "$$site/$$to" || exit; \
	done
	@touch $@

$(FAST)/.with-%: $(FAST)/.compiled | $(FAST)/.installed
	@$(call NEEDS,["optional-dependencies"]["$*"]) > $@.txt
	@$(FAST)/$(PIP) -r $@.txt
	@mv $@.txt $@

$(DEV)/.installed: $(DEV)/.made pyproject.toml setup.py
	@$(DEV)/$(PIP) -e ".[test,lint]"
	@touch $@
