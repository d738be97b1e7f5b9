// Package bench measures Redglass and its peers side by side. `make bench` runs every row, and
// `make bench ROWS=Native` one of them. CASES=REGEXP picks cases within a row.
package bench
