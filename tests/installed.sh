#!/usr/bin/env bash
# Installs the product outside the checkout, from its wheel and from a git URL, and runs the demo.
# The wheel must also pass the docs' example of `sim_table`, and its own rehearsals.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
demo=
trap '[ -z "$demo" ] || kill "$demo"; rm -rf "$scratch"' EXIT
cd "$scratch"

check_demo() {
  mkfifo said
  env/bin/tablemgr demo --port 0 >said &
  demo=$!
  exec 3<said
  read -r -t 60 line <&3
  env/bin/python - "$line" "$checkout/tablemgr/web/static" <<'PY'
import pathlib, re, sys, urllib.request

url, static = re.search(r"http://\S+", sys.argv[1])[0], pathlib.Path(sys.argv[2])
files = [f"static/{path.relative_to(static)}" for path in static.rglob("*.*")]
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
for page in ("", "display", "pit", "strategy", "api/v1/health", *files):
    direct.open(url + page).close()
print(f"The installed demo serves its pages and {len(files)} files.")
PY
  kill "$demo"
  wait "$demo"
  demo=
  rm said
}

"${PYTHON:-python3}" -m venv env
env/bin/pip wheel -q --no-deps -w dist "$checkout"
env/bin/pip install -q -c "$checkout/requirements.txt" dist/*.whl
check_demo

env/bin/pip install -q -c "$checkout/requirements-dev.txt" pytest
# shellcheck disable=SC2016 # These backticks are Markdown's.
sed -n '/^```python$/,/^```$/{/^```/!p}' "$checkout/docs/sim-table.md" >test_example.py
env/bin/pytest -q --strict-markers test_example.py
env/bin/tablemgr rehearse --rules all | tail -n 1
env/bin/pip uninstall -q -y tablemgr
env/bin/pip install -q --no-deps "git+file://$checkout"
check_demo
