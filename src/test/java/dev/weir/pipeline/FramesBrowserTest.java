package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code render: {frames: true}}. */
class FramesBrowserTest extends Rendered {
  private static final String FRAMES = "render: {frames: true}, ";

  @Test
  void framesOfEveryKindStandInsideTheirElements() {
    page(
        "/",
        "<title>Top</title><p>one</p><iframe src='%s'></iframe><iframe sandbox srcdoc='<p>four'></iframe><div style='height: 20000px'></div><iframe loading=lazy src=/lazy></iframe><p>six"
            .formatted(on("other.test", "/sub/frame")));
    app(
        "/sub/frame",
        "<base href=/base/><p><a href=two>two</a></p><iframe src=/inner></iframe>",
        "load('/items')");
    json("/items", "['late']");
    page("/inner", "<p>three");
    page("/lazy", "<p>five");

    assertThat(
            value(
                FRAMES
                    + "fields: {p: {css: p, all: true}, title: //title, late: {css: iframe li}, link: {css: a, as: link}}"))
        .isEqualTo(
            "{'p':['one','two','three','four','five','six'],'title':'Top','late':'late','link':'"
                + on("other.test", "/base/two")
                + "'}");
  }

  @Test
  void tablesAndMarkdownSeeIntoFrames() {
    page("/", "<h1>Top</h1><iframe src=/frame></iframe>");
    page("/frame", "<title>Inner</title><table><tr><th>a<tr><td>1</table>");

    assertThat(value(FRAMES + "fields: {row: {table: body}, text: {css: body, as: markdown}}"))
        .contains("'row':{'a':'1'}", "# Top", "1")
        .doesNotContain("Inner");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "<div style='position: fixed; inset: 0'></div>"})
  void actionsReachIntoAnotherSitesFrame(String banner) {
    page(
        "/",
        "<div style='height: 2000px'></div><iframe style='margin: 70px; padding: 30px; border: 9px solid' src='"
            + on("other.test", "/frame")
            + "'></iframe>"
            + banner);
    app(
        "/frame",
        "<input id=q><button id=b>Go</button>",
        "b.onclick = e => add(q.value, e.isTrusted)");

    assertThat(
            value(
                "render: {frames: true, actions: [{fill: 'iframe input', with: lamp}, {click: button}]}, "
                    + ITEMS))
        .isEqualTo("['lamp','" + banner.isEmpty() + "']");
  }

  @Test
  void aFrameThatFailsIsAProblem() {
    page("/", "<li>top</li><iframe src='" + on("other.test", "/gone") + "'></iframe>");

    assertThat(problem(FRAMES + ITEMS)).contains("/gone", "404");
  }
}
