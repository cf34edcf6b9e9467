package dev.weir.value.markdown;

import dev.weir.document.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the text of one block as runs with a style each, and then writes them. Markdown cannot
 * put emphasis just anywhere, so where its marks would show up as text, the emphasis is left out.
 */
final class Paragraph {
  private static final String BREAK = "  \n";
  private static final Pattern OPEN_ENTITY = Pattern.compile("&#?\\w*$");
  private static final int LONGEST_ENTITY = 34;

  record Style(@Nullable String link, boolean bold, boolean italic, boolean code) {
    static final Style PLAIN = new Style(null, false, false, false);

    Style upright() {
      return new Style(link, bold, false, code);
    }

    /** For the white space between two runs, which no mark may begin or end with. */
    Style sharedWith(Style other) {
      return !Objects.equals(link, other.link)
          ? PLAIN
          : new Style(
              link,
              bold && other.bold,
              bold == other.bold && italic && other.italic,
              code && equals(other));
    }
  }

  /** With {@code raw}, the text is Markdown already. */
  private record Run(StringBuilder text, Style style, boolean raw) {}

  /** From the outside in. */
  private enum Layer {
    LINK(Style::link),
    BOLD(Style::bold),
    ITALIC(Style::italic);

    @SuppressWarnings("ImmutableEnumChecker") // It only reads a style.
    final Function<Style, @Nullable Object> of;

    Layer(Function<Style, @Nullable Object> of) {
      this.of = of;
    }
  }

  private final List<Run> runs = new ArrayList<>();

  /** What stands between the last run and the next, if that ever comes. */
  private String gap = "";

  void text(String text, Style style) {
    for (int at = 0; at < text.length(); ) {
      int end = at;
      while (end < text.length() && !Nodes.isSpace(text.charAt(end))) {
        end++;
      }
      if (end > at) {
        add(text.substring(at, end), style, false);
      }
      gap = end < text.length() && gap.isEmpty() ? " " : gap;
      at = end + 1;
    }
  }

  void image(String alt, String source, Style style) {
    add(
        "![" + Escapes.inline(alt.strip().replaceAll("\\s+", " ")) + "]" + Escapes.address(source),
        new Style(style.link(), style.bold(), style.italic(), false),
        true);
  }

  /** Returns false if the line is empty, so that the paragraph should end here. */
  boolean lineBreak() {
    boolean first = !gap.equals(BREAK);
    gap = BREAK;
    return first;
  }

  private void add(String text, Style given, boolean raw) {
    Style last = runs.isEmpty() ? null : runs.get(runs.size() - 1).style();
    Style style =
        last != null && gap.isEmpty() && !raw && mustJoin(runs.get(runs.size() - 1), given)
            ? last
            : given;
    if (last != null
        && gap.isEmpty()
        && last.bold() != style.bold()
        && Objects.equals(last.link(), style.link())) {
      // Whether an italic mark works here would depend on whether the bold one does.
      Run touching = runs.remove(runs.size() - 1);
      runs.add(new Run(touching.text(), last.upright(), touching.raw()));
      style = style.upright();
    } else if (last != null && gap.equals(BREAK)) {
      append(
          gap, last.sharedWith(new Style(style.link(), style.bold(), style.italic(), false)), true);
    } else if (last != null && !gap.isEmpty()) {
      append(gap, last.sharedWith(style), false);
    }
    gap = "";
    append(text, style, raw);
  }

  /**
   * Two code spans that touch would read as one with backticks inside, and two texts could spell an
   * entity together.
   */
  private static boolean mustJoin(Run last, Style next) {
    Style style = last.style();
    if (last.raw() || style.code() != next.code() || !Objects.equals(style.link(), next.link())) {
      return false;
    }
    return style.code()
        || OPEN_ENTITY
            .matcher(last.text())
            .region(Math.max(0, last.text().length() - LONGEST_ENTITY), last.text().length())
            .find();
  }

  private void append(String text, Style style, boolean raw) {
    Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (last != null && !raw && !last.raw() && last.style().equals(style)) {
      last.text().append(text);
    } else {
      runs.add(new Run(new StringBuilder(text), style, raw));
    }
  }

  /**
   * Writes what has been gathered, and starts over. In a heading or a cell, a line's start means
   * nothing.
   */
  String take(boolean oneLine) {
    String text = runs.isEmpty() ? "" : write(runs, List.of(Layer.values()));
    runs.clear();
    gap = "";
    return oneLine || text.isEmpty() ? text : Escapes.lineStarts(text);
  }

  private static String write(List<Run> runs, List<Layer> layers) {
    if (layers.isEmpty()) {
      return runs.stream()
          .map(
              run ->
                  run.raw()
                      ? run.text()
                      : run.style().code()
                          ? Escapes.code(run.text().toString())
                          : Escapes.inline(run.text().toString()))
          .collect(Collectors.joining());
    }
    Layer layer = layers.get(0);
    List<Style> styles = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (int start = 0, end = 1; end <= runs.size(); end++) {
      Style style = runs.get(start).style();
      if (end == runs.size()
          || !Objects.equals(layer.of.apply(style), layer.of.apply(runs.get(end).style()))) {
        styles.add(style);
        texts.add(write(runs.subList(start, end), layers.subList(1, layers.size())));
        start = end;
      }
    }
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < texts.size(); i++) {
      Style style = styles.get(i);
      String text = texts.get(i);
      String mark =
          layer == Layer.BOLD && style.bold()
              ? "**"
              : layer == Layer.ITALIC && style.italic() ? (style.bold() ? "_" : "*") : "";
      char before = out.isEmpty() ? ' ' : out.charAt(out.length() - 1);
      char after = i + 1 == texts.size() ? ' ' : texts.get(i + 1).charAt(0);
      if (layer == Layer.LINK && style.link() != null) {
        if (before == '!') {
          out.insert(out.length() - 1, '\\'); // Or the link would be an image.
        }
        out.append('[').append(text).append(']').append(Escapes.address(style.link()));
      } else if (!mark.isEmpty()
          && flanks(mark, before, text.charAt(0))
          && flanks(mark, after, text.charAt(text.length() - 1))) {
        out.append(mark).append(text).append(mark);
      } else {
        out.append(text);
      }
    }
    return out.toString();
  }

  /**
   * Whether a mark between these two characters opens or closes emphasis, in every version of
   * CommonMark.
   */
  private static boolean flanks(String mark, char outside, char inside) {
    if (outside == '*'
        || outside == '_'
        || inside == '*'
        || inside == '\n'
        || Character.isSpaceChar(inside)) {
      return false;
    }
    boolean apart =
        Character.isSpaceChar(outside)
            || outside == '\n'
            || String.valueOf(outside).matches("[\\p{P}\\p{Punct}]");
    return apart || (!mark.equals("_") && Character.isLetterOrDigit(inside));
  }
}
