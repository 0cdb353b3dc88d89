package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/zclconf/go-cty/cty"
)

// These are listed in docs/limits.md.
const (
	fileBytesMax      = 16 << 20
	repetitionsMax    = 10_000 // The instances of one `count` or `for_each`.
	instancesMax      = 50_000 // Of resources and modules, on one side.
	moduleDepthMax    = 32
	templateDepthMax  = 32
	referenceDepthMax = 5_000
	movesMax          = 100       // How many `moved` blocks are followed back from one resource.
	stepsMax          = 3_000_000 // On one side.
	timeMax           = 20 * time.Second
	memoryMax         = 1 << 30
)

// A step is about a microsecond of work. These are the prices of what is not one element of a value.
const (
	bytesPerStep     = 64
	stepsPerNode     = 5
	stepsPerTurn     = 2
	stepsPerOperator = 3
	stepsPerCall     = 10
	stepsPerInstance = 20
	stepsPerFile     = 100
)

const remedyForSize = "give the JSON of `terraform show -json` for a plan instead"

// budget counts work in steps, so that the same folder is refused on every machine.
type budget struct {
	steps     int
	instances int
	exceeded  *fault
}

// spend panics with a fault once a limit is exceeded. It does so on every later call too, since a
// function call may have swallowed the first panic.
func (b *budget) spend(steps int, at place) {
	if b.steps += steps; b.steps > stepsMax && b.exceeded == nil {
		b.exceeded = faultAt(at, fmt.Sprintf("evaluating this takes over the limit of %d steps", stepsMax),
			"make the loops smaller, or "+remedyForSize)
	}
	if b.exceeded != nil {
		panic(b.exceeded)
	}
}

// spendOn pays for walking through the values, and says whether they are too large to be kept.
func (b *budget) spendOn(at place, values ...cty.Value) (err error) {
	var size valueSize
	for index := 0; index < len(values) && err == nil; index++ {
		err = size.add(values[index], 0)
	}
	b.spend(1+int(size.elements+size.text/bytesPerStep), at)
	return err
}

func (b *budget) addInstances(count int, at place) {
	if b.instances += count; b.instances > instancesMax && b.exceeded == nil {
		b.exceeded = faultAt(at,
			fmt.Sprintf("with this, there are over the limit of %d resources and modules", instancesMax),
			"make the counts smaller, or "+remedyForSize)
	}
	b.spend(count*stepsPerInstance, at)
}

// watchTimeAndMemory returns once either is exceeded. It is for work inside the libraries, such as
// parsing a million open brackets, which takes no steps.
func watchTimeAndMemory(at place, timeLimit time.Duration) *fault {
	var memory runtime.MemStats
	for began := time.Now(); time.Since(began) < timeLimit; {
		time.Sleep(50 * time.Millisecond)
		runtime.ReadMemStats(&memory)
		// A stack doubles when it grows, and the runtime aborts once one nears a gigabyte.
		if memory.HeapInuse+8*memory.StackInuse > memoryMax {
			return faultAt(at, fmt.Sprintf("evaluating this takes over the limit of %d MiB", memoryMax>>20),
				remedyForSize)
		}
	}
	return faultAt(at, fmt.Sprintf("evaluating this takes over the limit of %v", timeLimit), remedyForSize)
}
