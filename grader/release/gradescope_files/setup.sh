#!/usr/bin/env bash
# Gradescope runs this once, from /autograder/source, to build its image.
set -euo pipefail
cd "$(dirname "$0")"

# Gradescope's own harness needs the system's python3, so the grader gets an environment beside it.
find_python() {
  for name in python3 python3.13 python3.12 python3.11; do
    if "$name" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  return 1
}

if ! find_python >/dev/null || ! ldconfig -p | grep libseccomp >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update
  apt-get install -y libseccomp2 python3-venv
  find_python >/dev/null || apt-get install -y python3.11 python3.11-venv
fi

"$(find_python)" -m venv ../venv
install() { ../venv/bin/python -m pip install --no-cache-dir "$@"; }

# The usual torch brings gigabytes of GPU libraries. It is installed below only if this one cannot be.
install --no-deps --index-url "${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}" -r torch.txt ||
  echo "torch's build for the CPU is not available, so the image will be larger." >&2
install -r requirements.txt

rm -rf ../jail
XDG_CACHE_HOME="$PWD/cache" ../venv/bin/python -I -m grader gradescope --prepare ..
