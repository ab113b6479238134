#!/bin/sh
# no_libm.sh LIBRARY...: none of these calls a function of the C library whose last bits differ between systems.
# Exact ones, such as floor, fmod, ldexp and sqrt, are allowed.
set -eu
inexact='a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma(_r)?|[jy][01n]'
symbols=$(nm -A -u "$@")
echo "$symbols" | grep -qE ' _?strlen$' # The listing is of the form that the search below expects.
! echo "$symbols" | grep -E " _*($inexact)[fl]?(_finite)?\$"
