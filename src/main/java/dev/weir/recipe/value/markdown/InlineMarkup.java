package dev.weir.recipe.value.markdown;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes the runs of text in one paragraph with their links, emphasis and code spans. Markdown
 * allows a delimiter such as {@code *} only beside certain characters. Where it would show up as
 * text, emphasis is left out, and struck text gets HTML's tag.
 *
 * @param besideFormula the paragraph has one, so a dollar sign in its text could begin or end it
 */
record InlineMarkup(OutputBudget output, boolean besideFormula) {
  private static final Pattern PUNCTUATION = Pattern.compile("[\\p{P}\\p{Punct}]");

  /** With {@code raw}, the text is Markdown already. */
  record Run(StringBuilder text, InlineStyle style, boolean raw) {}

  /** From the outside in. */
  private enum Layer {
    LINK(InlineStyle::link),
    STRUCK(InlineStyle::struck),
    BOLD(InlineStyle::bold),
    ITALIC(InlineStyle::italic);

    @SuppressWarnings("ImmutableEnumChecker") // It only reads a style.
    final Function<InlineStyle, @Nullable Object> of;

    Layer(Function<InlineStyle, @Nullable Object> of) {
      this.of = of;
    }

    String mark(InlineStyle style) {
      return switch (this) {
        case LINK -> "";
        case STRUCK -> style.struck() ? "~~" : "";
        case BOLD -> style.bold() ? "**" : "";
        case ITALIC -> !style.italic() ? "" : style.bold() ? "_" : "*";
      };
    }
  }

  String write(List<Run> runs) {
    return write(runs, List.of(Layer.values()));
  }

  private String write(List<Run> runs, List<Layer> layers) {
    StringBuilder out = new StringBuilder();
    if (layers.isEmpty()) {
      runs.forEach(run -> out.append(escaped(run)));
      return out.toString();
    }
    Layer layer = layers.get(0);
    List<InlineStyle> styles = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (int start = 0, end = 1; end <= runs.size(); end++) {
      InlineStyle style = runs.get(start).style();
      if (end == runs.size()
          || !Objects.equals(layer.of.apply(style), layer.of.apply(runs.get(end).style()))) {
        styles.add(style);
        texts.add(write(runs.subList(start, end), layers.subList(1, layers.size())));
        start = end;
      }
    }
    for (int i = 0; i < texts.size(); i++) {
      String link = layer == Layer.LINK ? styles.get(i).link() : null;
      if (link != null) {
        link(out, texts.get(i), link);
      } else {
        char after = i + 1 == texts.size() ? ' ' : texts.get(i + 1).charAt(0);
        mark(out, texts.get(i), layer.mark(styles.get(i)), after);
      }
    }
    return out.toString();
  }

  private String escaped(Run run) {
    String text = run.text().toString();
    if (run.raw()) {
      return text;
    } else if (!run.style().code()) {
      return besideFormula ? Escapes.inline(text).replace("$", "\\$") : Escapes.inline(text);
    }
    // A code span has no escapes, and a line that starts with [`a]: b` defines a link.
    return run.style().link() != null && text.contains("]:")
        ? "<code>" + Escapes.inline(text) + "</code>"
        : Escapes.code(text);
  }

  private void link(StringBuilder out, String text, String address) {
    output.reserve(address.length());
    if (!out.isEmpty() && out.charAt(out.length() - 1) == '!') {
      out.insert(out.length() - 1, '\\'); // Or the link would be an image.
    }
    out.append('[').append(text).append(']').append(Escapes.address(address));
  }

  private static void mark(StringBuilder out, String text, String mark, char after) {
    char before = out.isEmpty() ? ' ' : out.charAt(out.length() - 1);
    if (mark.isEmpty()
        || (flanks(mark, before, text.charAt(0))
            && flanks(mark, after, text.charAt(text.length() - 1)))) {
      out.append(mark).append(text).append(mark);
    } else if (mark.equals("~~")) {
      out.append("<del>").append(text).append("</del>");
    } else {
      out.append(text);
    }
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
        || (mark.equals("~~") && (outside == '~' || inside == '~' || inside == '_'))
        || Character.isSpaceChar(inside)) {
      return false;
    }
    boolean apart =
        Character.isSpaceChar(outside)
            || outside == '\n'
            || PUNCTUATION.matcher(String.valueOf(outside)).matches();
    return apart || (!mark.equals("_") && Character.isLetterOrDigit(inside));
  }
}
