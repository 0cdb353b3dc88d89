package main

import (
	"fmt"
	"strings"
	"testing"
)

// numbered repeats a format, in which %[1]d is the number and %[2]d the next one.
func numbered(count int, format string) string {
	var text strings.Builder
	for number := 0; number < count; number++ {
		fmt.Fprintf(&text, format, number, number+1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	nested := files{"m/" + strings.Repeat("m/", moduleDepthMax) + "main.tf": sized("2")}
	for depth := 1; depth <= moduleDepthMax; depth++ {
		nested[strings.Repeat("m/", depth)+"main.tf"] = call("m", "./m", "")
	}
	large := locals("r = range(1000) ; large = [[for n in range(300) : local.r]]")
	checkAll(t, []folderCase{
		{name: "count", main: group("count = 10001"), refusal: "main.tf:3: this is over the limit of 10000 instances"},
		{name: "for_each", refusal: "limit of 10000 instances",
			main: group(`for_each = {for pair in setproduct(range(101), range(100)) : join("-", pair) => 1}`)},
		{name: "dynamic", refusal: "limit of 10000 instances",
			main: group(`dynamic "warm_pool" { ; for_each = setproduct(range(101), range(100)) ; content {} ; }`)},
		{name: "instances, even inside try", refusal: "limit of 50000 resources",
			main: sized("try(length([a.r0, a.r1, a.r2, a.r3, a.r4, a.r5]), 1)") +
				numbered(6, `resource "a" "r%[1]d" { count = %[2]d > 0 ? 9000 : 0 }`+"\n")},
		{name: "modules", main: call("m", "./m", ""), files: nested, refusal: "limit of 32 deep"},
		{name: "templates", main: sized(`templatefile("t", {})`), files: files{"t": `${templatefile("t", {})}`},
			refusal: "limit of 32 deep"},
		{name: "references", main: sized("local.a0") + locals(numbered(5001, "a%d = local.a%d\n")),
			refusal: "limit of 5000"},
		{name: "a value", main: sized("local.a0") + locals(numbered(19, "a%d = [local.a%d, local.a%[2]d]\n")+"a19 = [1]"),
			refusal: "too large: more than 1,000,000 elements"},
		{name: "a number", main: sized("1e9999 * 1e9999"), refusal: "main.tf:3: too large"},
		{name: "steps in loops", refusal: "main.tf:3: evaluating this takes over the limit of 3000000 steps",
			main: sized("try([for a in local.r : [for b in local.r : [for c in local.r : true]]], 1)") + large},
		{name: "steps in comparisons", main: sized("[for a in local.r : local.large == [a]]") + large,
			refusal: "3000000 steps"},
		{name: "a file", main: sized(`file("f")`), files: files{"f": strings.Repeat("1", fileBytesMax+1)},
			refusal: "limit of 16 MiB"},
		{name: "none for what is not needed", main: sized("2") + resource("aws_instance", "i", "count = 1e9"),
			want: maximumOf(2)},
	})
}

func TestWorkWithoutAnEndIsRefusedAtTheLimitOfTime(t *testing.T) {
	ended := make(chan reply)
	defer close(ended)
	// With no time at all, the limit of memory cannot come first, whatever other tests have left behind.
	replied := answerWithin(0, request{Folder: "infra"}, func(request) reply { return <-ended })
	want := "infra:0: evaluating this takes over the limit of 0s; " + remedyForSize
	if len(replied.Errors) != 1 || spelt(replied.Errors[0]) != want {
		t.Errorf("got %s, want %s", encode(replied), want)
	}
}

func TestMovesAreFollowedUpToTheLimit(t *testing.T) {
	const address = "aws_autoscaling_group.g"
	named := func(number int) string { return strings.Replace(sized("2"), `"g"`, fmt.Sprintf(`"g%d"`, number), 1) }
	now := named(0) + numbered(101, blockText("moved", "to = "+address+"%d ; from = "+address+"%d"))
	checkAll(t, []folderCase{
		{name: "100", main: now, earlier: named(100), want: expected{address + "0 change.actions": `["no-op"]`}},
		{name: "101", main: now, earlier: named(101), want: expected{address + "0 change.actions": `["create"]`}},
	})
}

// Work that grew with the square of these counts would be over the limit of steps.
func TestLargeFoldersAreWithinTheLimits(t *testing.T) {
	spread := group("count = 2000 ; max_size = 2 ; placement_group = aws_subnet.s[count.index].id + 1 ; "+
		`vpc_zone_identifier = [element(concat(aws_subnet.s[*].id, [""]), count.index)]`) +
		resource("aws_subnet", "s", "count = 2000")
	lookedUp := group("for_each = local.sizes ; max_size = lookup(local.sizes, each.key).n + length(local.sizes)") +
		locals(`sizes = {for pair in setproduct(range(2), range(1000)) : join("-", pair) => {n = pair[1]}}`)
	checkAll(t, []folderCase{
		{name: "element", main: spread, earlier: spread,
			want: expected{theGroup + "[1999] vpc_zone_identifier": `["stand-in:aws_subnet.s[1999]"]`}},
		{name: "lookup", main: lookedUp, want: expected{theGroup + `["1-7"] max_size`: "2007"}},
	})
}
