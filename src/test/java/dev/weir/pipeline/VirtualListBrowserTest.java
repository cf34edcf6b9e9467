package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code scroll: end} on lists that keep only what is in view. */
class VirtualListBrowserTest extends Rendered {
  private static final String SCROLL = "render: {actions: [{scroll: end}]}, ";

  /** Each two items read the same, as real ones may. */
  private static final String LIST =
      """
      const pane = %s, count = %d, text = n => 'row ' + (n >> 1);
      list.style.cssText = 'position: relative; margin: 0; box-sizing: border-box; height: ' + count * 50 + 'px';
      const item = n => Object.assign(document.createElement('li'), {textContent: text(n), style: 'height: 50px'});
      const shown = () => {
        const first = Math.min(Math.floor(pane.scrollTop / 50), count - 1);
        return Array.from({length: Math.min(count - first, Math.ceil(pane.clientHeight / 50) + 1)}, (_, i) => first + i);
      };
      const place = (li, n) => (li.style.cssText = `position: absolute; height: 50px; top: ${n * 50}px`, li);
      const draw = () => { %s };
      addEventListener('scroll', %s, true);
      draw();""";

  private static final String REPLACES =
      "list.replaceChildren(...shown().map(n => place(item(n), n)))";

  private static String rows(int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> "'row " + n / 2 + "'")
        .collect(Collectors.joining(",", "[", "]"));
  }

  private void list(String draw, String onScroll, String more) {
    app(
        "/",
        "<nav><a href=/a>a</a><a href=/b>b</a></nav>",
        LIST.formatted("document.scrollingElement", 120, draw, onScroll) + more);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        REPLACES,
        "list.style.paddingTop = shown()[0] * 50 + 'px'; list.replaceChildren(...shown().map(item))",
        "shown().forEach(n => { while (list.children.length < 19) add(''); place(list.children[n % 19], n).textContent = text(n) })"
      })
  void itemsAreGatheredHoweverTheListDrawsThem(String draw) {
    list(draw, "draw", "");

    assertThat(value(SCROLL + ITEMS)).isEqualTo(rows(120));
  }

  @Test
  void aListThatDrawsLateIsWaitedFor() {
    list(
        REPLACES,
        "() => { list.replaceChildren(...shown().map(n => place(Object.assign(item(n), {textContent: '...'}), n))); clearTimeout(window.t); window.t = setTimeout(draw, 120) }",
        "");

    assertThat(value(SCROLL + ITEMS)).isEqualTo(rows(120));
  }

  @Test
  void aShortListInAPaneOfAFrameIsAProblemWithoutScrollAndWholeWithIt() {
    page("/", "<iframe src=/frame height=400></iframe>");
    app(
        "/frame",
        "<div id=box style='height: 200px; overflow: auto'></div>",
        "box.append(list);" + LIST.formatted("box", 18, REPLACES, "draw"));

    assertThat(problem("render: {frames: true}, " + ITEMS)).contains("scroll: end");
    weir.results.clear();
    assertThat(value("render: {frames: true, actions: [{scroll: end}]}, " + ITEMS))
        .isEqualTo(rows(18));
  }

  @Test
  void aListThatOpensAtItsEndIsAProblemWithoutScrollAndWholeWithIt() {
    list(REPLACES, "draw", "document.body.style.height = '6100px'; scrollTo(0, 9000)");

    assertThat(problem("render: true, " + ITEMS)).contains("scroll: end");
    weir.results.clear();
    assertThat(value(SCROLL + ITEMS)).isEqualTo(rows(120));
  }

  @Test
  void aListThatDropsItemsSidewaysIsAProblem() {
    app(
        "/",
        "<div id=box style='overflow: auto'></div>",
        "box.append(list); list.style.width = '9000px'; (box.onscroll = () => { list.replaceChildren(); add(...[1, 2, 3].map(n => n + box.scrollLeft)) })()");

    assertThat(problem(SCROLL + ITEMS)).contains("only the columns that are in view");
  }

  @Test
  void itemsThatTheListNeverShowsAreNoSuccess() {
    list(REPLACES.replace("shown()", "shown().filter(n => n < 50 || n > 55)"), "draw", "");

    assertThat(failure(SCROLL + ITEMS)).contains("drop the items");
  }

  @Test
  void whatWasGatheredDoesNotOutliveALaterAction() {
    list(
        REPLACES,
        "draw",
        "addEventListener('click', () => { list.style.height = ''; list.replaceChildren(); add('x', 'y'); list.replaceChildren = () => {} })");

    assertThat(value("render: {actions: [{scroll: end}, {click: body}]}, " + ITEMS))
        .isEqualTo("['x','y']");
  }
}
