package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// A report gathers what there is to say. It says each thing once, though both sides have cause for it.
type report struct {
	errors, warnings []diagnostic
	notes            []string
	said             map[string]bool
}

func (r *report) say(list *[]diagnostic, said diagnostic) {
	if r.said == nil {
		r.said = map[string]bool{}
	}
	if !r.said[said.subject] {
		r.said[said.subject], *list = true, append(*list, said)
	}
}

func (r *report) fail(problem *fault) {
	const errorsMax = 20
	said := problem.diagnostic()
	// The two sides name one file differently: by its folder, or after a ref and a colon.
	file := filepath.Base(said.File[strings.IndexByte(said.File, ':')+1:])
	said.subject = fmt.Sprint("error ", file, said.Line, said.Message)
	if len(r.errors) < errorsMax {
		r.say(&r.errors, said)
	}
}

func (r *report) warn(subject, code string, at place, message, help string) {
	r.say(&r.warnings, diagnostic{at, code, message, help, subject})
}

func (r *report) skip(what string, why *fault) {
	cause := why.diagnostic()
	message := what + " is left out: " + cause.Message
	r.warn(message, skippedWarning, cause.place, message, cause.Help)
}

func (r *report) add(other *report) {
	if other == nil {
		return
	}
	for _, each := range other.errors {
		r.say(&r.errors, each)
	}
	for _, each := range other.warnings {
		r.say(&r.warnings, each)
	}
}
