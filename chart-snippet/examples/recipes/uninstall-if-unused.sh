#!/bin/sh
# Usage: uninstall-if-unused.sh RELEASE NAMESPACE
# Uninstalls an operator's release only if no Widget but its own is left. A hook cannot do this: one that refuses leaves
# the release half uninstalled.
set -eu

mark="metadata.?annotations[?'meta.helm.sh/release-%s'].orValue('')"
waiter wait widgets.example.com --all --all-namespaces --min-count 0 --timeout 0 --ignore-generation \
  --for "cel=$(printf "$mark" name) == '$1' && $(printf "$mark" namespace) == '$2'"
helm uninstall "$1" --namespace "$2"
