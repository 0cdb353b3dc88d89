// Command fleetsim-hcl evaluates a folder of Terraform files without Terraform, and prints a plan in
// the form of `terraform show -json`. Only fleetsim calls it: a request comes as JSON on standard
// input. All that it knows of a cloud is in the request's rules.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"time"
)

// The two programs must be of one release. This number rises when a request or a reply changes.
const protocol = 1

type request struct {
	Protocol int    `json:"protocol"`
	Folder   string `json:"folder"`
	// The text of each provider's terraform.hcl.
	Rules []string `json:"rules"`
	// The values of --var and --var-file, in the order given.
	Variables []variableFlag `json:"variables"`

	// At most one of these says what is there before the apply.
	BeforeFolder string     `json:"before_folder"`
	BeforeRef    string     `json:"before_ref"`
	BeforeState  *stateFile `json:"before_state"`
}

type variableFlag struct {
	IsFile bool   `json:"is_file"`
	Text   string `json:"text"`
}

type stateFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A reply has either errors or a plan. Its plan has a few keys that Terraform's lacks.
type reply struct {
	Errors []diagnostic `json:"errors,omitempty"`

	FormatVersion string           `json:"format_version,omitempty"`
	Changes       []resourceChange `json:"resource_changes"`
	// How many resources there are of each type that is not among the changes.
	OtherTypes map[string]int `json:"other_types,omitempty"`
	Warnings   []diagnostic   `json:"warnings,omitempty"`
	Notes      []string       `json:"notes,omitempty"`
	// The variables that are declared sensitive, whose values must not be echoed in a command.
	SecretVariables []string `json:"secret_variables,omitempty"`
	// The files that were read from the disk, which no output may overwrite.
	Files []string `json:"files,omitempty"`
}

func refusal(problem *fault) reply {
	return reply{Errors: []diagnostic{problem.diagnostic()}}
}

func answer(asked request) reply {
	if asked.Protocol != protocol {
		return refusal(faultAt(place{}, "fleetsim and fleetsim-hcl are of different releases",
			"install both from one package, or build both again"))
	}
	return answerBy(readRules(asked.Rules), asked)
}

// answerBy turns the panic with which a fault stops the evaluation into a reply.
func answerBy(rules *rules, asked request) (replied reply) {
	defer func() {
		if thrown := recover(); thrown != nil {
			problem, isFault := thrown.(*fault)
			if !isFault {
				panic(thrown)
			}
			replied = refusal(problem)
		}
	}()
	return plan(rules, asked)
}

// answerWithin gives a refusal as soon as the work is over the limit of time or of memory. The work
// cannot be stopped, so it goes on until the program ends.
func answerWithin(timeLimit time.Duration, asked request, work func(request) reply) reply {
	replies := make(chan reply, 2)
	go func() { replies <- refusal(watchTimeAndMemory(place{File: asked.Folder}, timeLimit)) }()
	go func() { replies <- work(asked) }()
	return <-replies
}

func main() {
	var asked request
	if len(os.Args) > 1 || json.NewDecoder(os.Stdin).Decode(&asked) != nil {
		fmt.Fprintln(os.Stderr, "fleetsim calls this program itself; try `fleetsim drill FOLDER`")
		os.Exit(2)
	}
	// The program lives for a moment, so collecting garbage eagerly would only slow it down.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(memoryMax / 4 * 3)

	replied := answerWithin(timeMax, asked, answer)
	if err := json.NewEncoder(os.Stdout).Encode(replied); err != nil {
		fmt.Fprintln(os.Stderr, "fleetsim-hcl:", err)
		os.Exit(3)
	}
}
