//go:build integration

package graphview

import (
	"context"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/driftvet/driftvet/internal/base/printable"
)

// patience leaves a failing test the time to say what the page shows instead.
const patience = 20 * time.Second

// A tab shows one document's page in Chromium. Its test fails if the page logs an error or asks for anything.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func open(t *testing.T, d *Document) tab {
	t.Helper()
	file := filepath.Join(t.TempDir(), "graph.html")
	if err := os.WriteFile(file, []byte(written(t, d.WriteHTML)), 0o600); err != nil {
		t.Fatal(err)
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.WindowSize(1280, 800), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	address := (&url.URL{Scheme: "file", Path: file}).String()
	if err := chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("the page threw %+v", event.ExceptionDetails.Exception)
		case *log.EventEntryAdded:
			t.Errorf("the browser logged %s", event.Entry.Text)
		case *network.EventRequestWillBeSent:
			if asked := event.Request.URL; asked != address && !strings.HasPrefix(asked, "data:") {
				t.Errorf("the page asked for %s", asked)
			}
		}
	}); err != nil {
		t.Fatal(err)
	}
	b := tab{t, ctx}
	b.do(chromedp.Navigate(address))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// slash presses the search shortcut. KeyEvent would go on to type the character, though the page cancels it.
var slash = chromedp.Evaluate[chromedp.Void](`dispatchEvent(new KeyboardEvent("keydown", {key: "/"}))`)

func click(selector chromedp.CSS) chromedp.Action[chromedp.Void] { return chromedp.Click(selector) }

// shows waits until the visible elements that a selector finds have these texts.
func (b tab) shows(selector string, want ...string) {
	b.t.Helper()
	const hasTexts = `(selector, want) =>
		[...document.querySelectorAll(selector)].filter(e => e.checkVisibility()).map(e => e.textContent).join("\n") === want`
	arguments := chromedp.WithPollingArgs(selector, strings.Join(want, "\n"))
	if _, err := chromedp.Run(b.ctx, chromedp.PollFunction[bool](hasTexts, arguments, chromedp.WithPollingTimeout(patience))); err != nil {
		page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		b.t.Fatalf("%s does not show %q: %v\n%s", selector, want, err, page)
	}
}

// holds waits until an expression is true.
func (b tab) holds(expression string) {
	b.t.Helper()
	if _, err := chromedp.Run(b.ctx, chromedp.PollFunction[bool]("() => "+expression, chromedp.WithPollingTimeout(patience))); err != nil {
		focus, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.activeElement.cloneNode().outerHTML"))
		b.t.Fatalf("%s does not hold: %v\nthe focus is on %s", expression, err, focus)
	}
}

func (b tab) run(script string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](script))
}

func (b tab) follow(anchor string) {
	b.t.Helper()
	b.run("location.hash = " + strconv.Quote(anchor))
}

// reload first lets the page store its state, which it does after a pause.
func (b tab) reload() {
	b.t.Helper()
	b.holds("JSON.stringify(history.state) === JSON.stringify(currentState())")
	b.do(chromedp.Reload())
}

func (b tab) press(keys ...string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

func (b tab) focusIsOn(selector string) {
	b.t.Helper()
	b.holds("document.activeElement.matches(" + strconv.Quote(selector) + ") && document.activeElement.checkVisibility()")
}

func TestChromiumSearchesAndSelectsAConflict(t *testing.T) {
	const contested = "/etc/shop/shared.conf"
	b := open(t, documentOf(t, os.DirFS("../../../testdata/demo")))
	b.shows("h1", contested)

	b.do(click("#home"))
	b.shows("h1", "Who manages what")
	b.do(slash, chromedp.KeyEvent("NGINX\r"))
	b.shows("nav .label", "package:nginx")
	b.shows("h1", "package:nginx")

	// A role's name finds the role and what it manages, with the conflict first.
	b.do(slash, chromedp.KeyEvent("base"))
	b.shows("nav .label", "base", contested, "/etc/sudoers.d")
	b.do(click("#results section:last-child a:first-of-type"))
	b.shows("h1", contested)
	b.shows(".heading strong", "error · ownership-conflict")
	b.shows(".picture .chip.disputed", "gets mode 0644", "gets mode 0600")
	b.shows(".picture .place", "roles/app/tasks/main.yml:6", "roles/base/tasks/main.yml:1")

	b.do(slash, chromedp.KeyEvent("\b"), click("#tree a[title='/etc/sudoers.d']"))
	b.shows("h1", "/etc/sudoers.d")
	b.reload()
	b.shows("#tree [aria-current] .label", "sudoers.d")
}

func TestChromiumShowsHowMuchWasSeen(t *testing.T) {
	d := documentOf(t, awkwardProject())
	d.Resources, d.Tasks.Total, d.Tasks.Reached, d.Tasks.Modelled = d.Resources[:0], 1200, 900, 600
	open(t, d).shows("#totals", "0 resources · 0 owners · 1,200 tasks: 900 reached, 600 of those modelled")
}

func TestChromiumShowsNamesAsText(t *testing.T) {
	name := printable.Escape(awkward)
	b := open(t, documentOf(t, awkwardProject()))
	b.do(click("#home"))
	b.shows("h1", "Who manages what")
	b.do(click("#conflicts a"))
	b.shows("h1", "/srv/"+name)
	b.shows(".card strong", name, name)
	b.shows("img")
	b.do(slash, chromedp.KeyEvent("<img"))
	b.shows("#results mark", "<img")
	b.reload()
	b.shows("h1", "/srv/"+name)
	b.follow("#role=<img src=x>")
	b.shows(".dead code", "<img src=x>")
	b.shows("img")
}

func TestGraphvizShowsNamesAsText(t *testing.T) {
	dot := exec.CommandContext(t.Context(), "dot", "-Tsvg")
	dot.Stdin = strings.NewReader(written(t, documentOf(t, awkwardProject()).WriteDOT))
	svg, err := dot.CombinedOutput()
	if err != nil || strings.Count(string(svg), `class="node"`) != 3 ||
		!strings.Contains(html.UnescapeString(string(svg)), ">/srv/"+printable.Escape(awkward)+"</text>") {
		t.Errorf("%v\n%s", err, svg)
	}
}
