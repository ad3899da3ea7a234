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
../venv/bin/python -m pip install --no-cache-dir -r requirements.txt
# Builds the public key now, and proves the installation.
XDG_CACHE_HOME="$PWD/cache" ../venv/bin/python -c 'from grader.answers import whole_public_key as build; build()'
