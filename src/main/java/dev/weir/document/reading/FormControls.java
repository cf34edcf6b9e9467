package dev.weir.document.reading;

import dev.weir.document.reading.style.StyledElement;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jsoup.nodes.Element;

/** Reads what the controls of a form show. */
final class FormControls {
  private static final Set<String> WORDLESS =
      StyledElement.words("hidden password checkbox radio range color file image");

  private FormControls() {}

  static boolean isTickBox(Element element) {
    return element.nameIs("input") && List.of("checkbox", "radio").contains(type(element));
  }

  /** The text in an {@code input}, or the chosen options of a {@code select}. */
  static String text(Element control) {
    if (control.nameIs("input")) {
      return WORDLESS.contains(type(control)) ? "" : control.attr("value");
    }
    List<Element> options = control.getElementsByTag("option");
    List<Element> chosen = options.stream().filter(option -> option.hasAttr("selected")).toList();
    if (!control.hasAttr("multiple")) {
      chosen =
          chosen.isEmpty()
              ? options.stream().filter(option -> !option.hasAttr("disabled")).limit(1).toList()
              : List.of(chosen.get(chosen.size() - 1));
    }
    return chosen.stream()
        .map(option -> option.attr("label").isEmpty() ? option.text() : option.attr("label"))
        .collect(Collectors.joining(", "));
  }

  private static String type(Element input) {
    return input.attr("type").toLowerCase(Locale.ROOT);
  }
}
