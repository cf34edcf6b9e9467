package dev.weir.recipe.value.markdown;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run of text is marked.
 *
 * @param tags what Markdown has no mark for, and so keeps as HTML; from the outside in
 */
record InlineStyle(
    @Nullable String link,
    boolean struck,
    boolean bold,
    boolean italic,
    boolean code,
    List<Tag> tags) {
  static final InlineStyle PLAIN = new InlineStyle(null, false, false, false, false, List.of());

  /** Each paragraph within them repeats the tags. */
  private static final int MOST_TAGS = 8;

  /**
   * A {@code sup} or a {@code sub}.
   *
   * @param around the style of the tag itself. Only a link stays open across it, so that all marks
   *     nest
   */
  record Tag(String name, InlineStyle around) {}

  /** The style within an element of this name. */
  InlineStyle within(String element) {
    return switch (element) {
      case "b", "strong" -> new InlineStyle(link, struck, true, italic, code, tags);
      case "i", "em" -> new InlineStyle(link, struck, bold, true, code, tags);
      case "del", "s", "strike" -> new InlineStyle(link, true, bold, italic, code, tags);
      case "code", "kbd", "samp", "tt", "pre" -> withCode(true);
      case "sup", "sub" -> {
        Tag tag = new Tag(element, PLAIN.withLink(link));
        List<Tag> more = Stream.concat(tags.stream(), Stream.of(tag)).limit(MOST_TAGS).toList();
        yield new InlineStyle(link, struck, bold, italic, code, more);
      }
      default -> this;
    };
  }

  /** Links do not nest, so the tags within an outer link open again within this one. */
  InlineStyle withLink(@Nullable String address) {
    List<Tag> inside =
        tags.stream()
            .map(tag -> tag.around.link == null ? tag : new Tag(tag.name, PLAIN.withLink(address)))
            .toList();
    return new InlineStyle(address, struck, bold, italic, code, inside);
  }

  InlineStyle withCode(boolean isCode) {
    return new InlineStyle(link, struck, bold, italic, isCode, tags);
  }

  InlineStyle upright() {
    return new InlineStyle(link, struck, bold, false, code, tags);
  }

  /** Whether only emphasis or code sets the two apart. */
  boolean isBeside(InlineStyle other) {
    return Objects.equals(link, other.link) && struck == other.struck && tags.equals(other.tags);
  }

  /** For the white space between two runs, which no mark may begin or end with. */
  InlineStyle sharedWith(InlineStyle other) {
    if (!Objects.equals(link, other.link)) {
      return PLAIN;
    }
    boolean beside = isBeside(other);
    return new InlineStyle(
        link,
        struck && other.struck,
        beside && bold && other.bold,
        beside && bold == other.bold && italic && other.italic,
        code && equals(other),
        tags);
  }
}
