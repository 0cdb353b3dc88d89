package main

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func limitTestVariables() map[string]cty.Value {
	aliases := "a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	merges := "- &a\n"
	for i := 0; i < 5000; i++ {
		merges += fmt.Sprintf("  k%d: 1\n", i)
	}
	variables := map[string]cty.Value{}
	for name, text := range map[string]string{
		"long":     strings.Repeat("a", 100_000),
		"lines":    strings.Repeat("\n", 100_000),
		"verbs":    strings.Repeat("%[1]s", 10_000),
		"groups":   "/" + strings.Repeat("()", 50) + "/",
		"copies":   strings.Repeat("$0", 10_000),
		"brackets": strings.Repeat("[", 100_000),
		"dashes":   strings.Repeat("- ", 100_000),
		"aliases":  aliases,
		"merges":   merges + strings.Repeat("- <<: *a\n", 5000),
		"packed":   gzipBase64(strings.Repeat("a", functionTextLimit+1)),
	} {
		variables[name] = cty.StringVal(text)
	}
	return variables
}

// Allocation stands in for time here, because it does not depend on how busy the machine is.
func TestOversizedResultsAreRefusedEarly(t *testing.T) {
	variables := limitTestVariables()
	for _, text := range []string{
		`setproduct(range(1000), range(1000), range(1000))`,
		`setproduct([for i in range(64) : [1, 2]]...)`, `setproduct([long], range(1000))`,
		`format("%9999999999s", "a")`, `format("%.9999999999f", 1)`, `format(verbs, long)`,
		`format("%99999999999999999999999d", 1)`, `format("%d", "1e99999999")`,
		`formatlist("%999999s", range(1000))`, `formatlist("%s%s", range(1000), long)`,
		`formatlist("%f", ["1e99999999"])`, `indent(9999999999, "a")`, `indent(10000, lines)`,
		`replace(long, "a", long)`, `replace(long, "", long)`, `replace(long, "/a/", long)`,
		`replace(long, "/a+/", copies)`, `replace(long, groups, "")`, `join(long, range(1000))`,
		`regexall(trim(groups, "/"), long)`, `split("", format("%2000000s", ""))`,
		`concat([for i in range(1000) : [long]]...)`, `base64gunzip(packed)`,
		`yamldecode(aliases)`, `yamldecode(merges)`, `yamldecode(brackets)`, `yamldecode(dashes)`,
		`yamldecode("1.0e+99999999: a")`, `jsondecode(brackets)`, `jsondecode("1e99999999")`,
		`tostring(1e99999999)`, `tostring(1e-99999999)`, `upper(1e99999999)`, `toset([1e99999999])`,
		`jsonencode([1e99999999])`, `tonumber("1e99999999")`, `ceil("1e99999999")`,
		`sum([1, "1e99999999"])`, `lookup({}, 1e99999999, 1)`, `parseint(long, 16)`,
		`cidrhost("10.0.0.0/8", "1e99999999")`,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := evaluateWithFunctions(text, variables)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), "too large") {
			t.Errorf("%s: %v", text, err)
		}
		if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 400 {
			t.Errorf("%s allocated %d MB", text, megabytes)
		}
	}
}

func TestLargeResultsWithinTheLimitsAreMade(t *testing.T) {
	variables := limitTestVariables()
	for _, text := range []string{
		`setproduct(range(100), range(100))`, `format("%16000000s", "a")`, `tostring(1e9999)`,
		`replace(long, "/a/", "bb")`, `join(long, range(100))`, `indent(100, lines)`,
		`jsondecode(jsonencode(brackets))`, `distinct(regexall("a", long))`,
	} {
		if _, err := evaluateWithFunctions(text, variables); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}
