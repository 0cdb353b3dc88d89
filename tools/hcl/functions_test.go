package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// evaluateCase evaluates an expression as one in the evaluator's root module. A fault anywhere in
// its value is an error.
func evaluateCase(e *evaluator, text string) (cty.Value, error) {
	file, problem := parseNative("case", []byte("value = "+text), 1)
	if problem != nil {
		return cty.NilVal, errors.New(problem.message)
	}
	value := e.valueOf(text, file.attributes["value"], e.root.context())
	if !value.IsWhollyKnown() {
		return cty.NilVal, errors.New(e.nodes[text].faultBehind(value).message)
	}
	return value, nil
}

func evaluateWithFunctions(text string, variables map[string]cty.Value) (cty.Value, error) {
	expression, problems := hclsyntax.ParseExpression([]byte(text), "case", hcl.InitialPos)
	if problems.HasErrors() {
		return cty.NilVal, problems
	}
	value, problems := expression.Value(
		&hcl.EvalContext{Functions: pureFunctions(), Variables: variables})
	if problems.HasErrors() {
		return cty.NilVal, problems
	}
	return value, nil
}

type functionCase struct{ expression, expected string }

func storedFunctionCases(t testing.TB) (cases []functionCase) {
	table, err := os.ReadFile("testdata/functions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(string(table), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		expression, expected, found := strings.Cut(line, "  ==>  ")
		if !found {
			t.Fatalf("%s has no expected value", line)
		}
		cases = append(cases, functionCase{expression, expected})
	}
	return cases
}

// These are our answers where they are known to differ from OpenTofu's.
var knownFunctionDifferences = map[string]string{
	// This version of the YAML library still allows underscores in numbers.
	`yamldecode("1_000")`: "1000",
	// OpenTofu fails on this by accident.
	`merge(true ? null : {a = 1})`: "{}",
	// The sets of cty tell the two zeros apart.
	`distinct([0, -0])`: "[0,-0]",
	// Only the Unicode encodings are built in.
	`textencodebase64("é", "ISO-8859-1")`: "error",
	// OpenTofu answers with a subnet outside the range.
	`cidrsubnet("10.0.0.0/16", 8, -1)`: "error",
}

func TestFunctionsAgreeWithOpenTofu(t *testing.T) {
	listenForPanics(t)
	disk := openFolder(files{"main.tf": ""}.writeTo(t, t.TempDir()))
	e := newEvaluator(&common{rules: readRules(nil), filesRead: nameSet{}}, disk, disk)
	for _, c := range storedFunctionCases(t) {
		if ours, differs := knownFunctionDifferences[c.expression]; differs {
			if ours == c.expected {
				t.Errorf("%s is listed as a difference but is none", c.expression)
			}
			c.expected = ours
		}
		actual := []byte("error")
		value, err := evaluateCase(e, c.expression)
		if err == nil {
			value, _ = value.UnmarkDeep()
			if actual, err = ctyjson.Marshal(value, value.Type()); err != nil {
				actual = []byte(value.GoString())
			}
		}
		if string(actual) != c.expected {
			t.Errorf("%s is %s, not %s (%v)", c.expression, actual, c.expected, err)
		}
	}
}

func TestEveryFunctionHasACase(t *testing.T) {
	called := map[string]bool{}
	call := regexp.MustCompile(`(\w+)\(`)
	for _, c := range storedFunctionCases(t) {
		for _, match := range call.FindAllStringSubmatch(c.expression, -1) {
			called[match[1]] = true
		}
	}
	functions := pureFunctions()
	for name := range functions {
		// The console has no plan, and so no plantimestamp.
		if !called[name] && name != "plantimestamp" {
			t.Errorf("%s has no case", name)
		}
	}
	t.Logf("%d functions", len(functions))
}

func TestTimeAndChanceAreFixed(t *testing.T) {
	for text, expected := range map[string]string{
		`timestamp()`: "2025-01-01T00:00:00Z", `plantimestamp()`: "2025-01-01T00:00:00Z",
		`uuid()`: fixedUUID, `bcrypt("a")`: fixedBcrypt,
	} {
		value, err := evaluateWithFunctions(text, nil)
		if err != nil || !value.RawEquals(cty.StringVal(expected)) {
			t.Errorf("%s is %#v (%v)", text, value, err)
		}
	}
}

// The key is made here so that the repository holds no private key.
func TestRSADecryptUndoesEncryption(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	secret, _ := rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("hello"))
	pkcs8, _ := x509.MarshalPKCS8PrivateKey(key)
	for kind, data := range map[string][]byte{
		"RSA PRIVATE KEY": x509.MarshalPKCS1PrivateKey(key), "PRIVATE KEY": pkcs8,
	} {
		armored := pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data})
		text := fmt.Sprintf("rsadecrypt(%q, %q)", toBase64(secret), armored)
		value, err := evaluateWithFunctions(text, nil)
		if err != nil || !value.RawEquals(cty.StringVal("hello")) {
			t.Errorf("%s: %#v (%v)", kind, value, err)
		}
	}
}
