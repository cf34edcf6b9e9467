package dev.weir.document.content;

import java.util.Set;

/** The groups of HTML elements that the search for the content tells apart. */
final class TagSets {
  static final Set<String> HEADINGS = setOf("h1 h2 h3 h4 h5 h6");

  static final Set<String> CONTROLS = setOf("input output textarea");

  /** What a browser sets on lines or in cells of its own. */
  static final Set<String> BLOCKS =
      setOf(
          "address article aside blockquote body caption center dd details div dl dt fieldset"
              + " figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup li main menu nav ol"
              + " p pre search section summary table tbody td tfoot th thead tr ul");

  /** The parts that a text is written in, as opposed to the containers that lay out a page. */
  static final Set<String> WRITING =
      setOf("p pre blockquote ul ol li dl dt dd table thead tbody tr h1 h2 h3 h4 h5 h6");

  static final Set<String> CODE = setOf("pre code samp kbd tt");

  /** What has a meaning only within its list or table. */
  static final Set<String> PARTS = setOf("li dt dd thead tbody tfoot tr td th");

  private TagSets() {}

  /** The words of a list that has spaces between them. */
  static Set<String> setOf(String words) {
    return Set.of(words.split(" "));
  }
}
