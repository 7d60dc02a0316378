#!/bin/sh
# Usage: two-steps.sh OPERATOR_CHART APP_CHART
set -eu

helm upgrade --install operator "$1"
waiter wait crd/widgets.example.com --for=served --timeout 5m
helm upgrade --install app "$2"
