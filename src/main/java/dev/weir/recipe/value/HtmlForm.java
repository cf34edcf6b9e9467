package dev.weir.recipe.value;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.text.Charsets;
import dev.weir.document.tree.FormOwners;
import dev.weir.event.FormData;
import dev.weir.event.Json;
import dev.weir.limit.Deadline;
import dev.weir.url.PageCharset;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** A form of a page, with the button that sends it, as HTML's rules for submission see them. */
public record HtmlForm(
    Element form,
    List<Element> controls,
    @Nullable Element button,
    Map<String, List<String>> postback) {
  private static final Set<String> INERT = Set.of("datalist", "template", "noscript");
  private static final String TARGET = "__EVENTTARGET";

  /** How a link or a button of ASP.NET Web Forms sends its form. */
  private static final Pattern POSTBACK =
      Pattern.compile(
          "(?:__doPostBack|WebForm_PostBackOptions)\\(\\s*\\\\?(['\"])([^'\"\\\\]*)\\\\?\\1\\s*,\\s*\\\\?\\1([^'\"\\\\]*)");

  /**
   * The form that an element sends; null unless it is a form, a submit button or a postback link. A
   * form itself is sent by its first button, as by the Enter key, unless the given values name
   * another button or a postback.
   */
  public static @Nullable HtmlForm sentBy(Element match, FormOwners owners, JsonNode given) {
    Element form = owners.formOf(match);
    if (form == null) {
      return null;
    }
    List<Element> controls = owners.controlsOf(form);
    if (match.equals(form)) {
      List<Element> buttons = controls.stream().filter(HtmlForm::isSubmitButton).toList();
      List<Element> named =
          buttons.stream().filter(button -> given.has(button.attr("name"))).toList();
      Stream<Element> likely =
          Stream.of(
                  named.stream()
                      .filter(
                          button ->
                              button.attr("value").equals(given.get(button.attr("name")).asText())),
                  named.stream(),
                  given.has(TARGET) ? Stream.<Element>empty() : buttons.stream())
              .flatMap(some -> some);
      return new HtmlForm(form, controls, likely.findFirst().orElse(null), Map.of());
    } else if (isSubmitButton(match)) {
      return new HtmlForm(form, controls, match, Map.of());
    }
    Matcher call = POSTBACK.matcher(match.attr("href") + " " + match.attr("onclick"));
    return call.find()
        ? new HtmlForm(
            form,
            controls,
            null,
            new TreeMap<>(
                Map.of(TARGET, List.of(call.group(2)), "__EVENTARGUMENT", List.of(call.group(3)))))
        : null;
  }

  /** Whether a click on it would do nothing. */
  public static boolean isDisabled(Element element) {
    return isDisabled(element, new HashMap<>());
  }

  /**
   * A disabled fieldset spares what is in its first legend.
   *
   * @param legends remembers that legend for each fieldset, so that none is searched twice
   */
  private static boolean isDisabled(Element element, Map<Element, Optional<Element>> legends) {
    Element inner = element;
    for (Element at = element.parent(); at != null; inner = at, at = at.parent()) {
      if (at.nameIs("fieldset")
          && at.hasAttr("disabled")
          && !inner.equals(legends.computeIfAbsent(at, HtmlForm::firstLegend).orElse(null))) {
        return true;
      }
    }
    return element.hasAttr("disabled")
        || (element.nameIs("a") && !element.hasAttr("href") && !element.hasAttr("onclick"));
  }

  private static Optional<Element> firstLegend(Element fieldset) {
    return fieldset.children().stream().filter(child -> child.nameIs("legend")).findFirst();
  }

  /** Empty for the page's own URL. */
  public String action() {
    return setting("action").strip();
  }

  /** {@code get}, {@code post} or {@code dialog}. */
  public String method() {
    String method = setting("method").toLowerCase(Locale.ROOT);
    return method.equals("post") || method.equals("dialog") ? method : "get";
  }

  private String setting(String name) {
    return button != null && button.hasAttr("form" + name)
        ? button.attr("form" + name)
        : form.attr(name);
  }

  /**
   * The form's own fields and defaults, with the given values on top. For a checkbox, true ticks it
   * and false clears it.
   */
  public FormData filled(JsonNode given, Charset page) {
    Charset charset =
        PageCharset.sentFor(
            Stream.of(form.attr("accept-charset").split("[\\s,]+"))
                .map(Charsets::named)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(page));
    Map<String, Element> radios = new HashMap<>();
    Set<String> ticked = new HashSet<>();
    for (Element control : controls) {
      if (type(control).equals("radio") && control.hasAttr("checked")) {
        radios.put(control.attr("name"), control); // Of a group, the last one stays checked.
      }
    }
    List<FormData.Field> fields = new ArrayList<>();
    Map<Element, Optional<Element>> legends = new HashMap<>();
    for (Element control : controls) {
      Deadline.current().tick();
      String name = control.attr("name");
      boolean byFlag = type(control).equals("checkbox") && given.path(name).isBoolean();
      boolean checked =
          byFlag
              ? given.get(name).booleanValue()
              : type(control).equals("radio")
                  ? control.equals(radios.get(name))
                  : control.hasAttr("checked");
      if (byFlag) {
        ticked.add(name);
      }
      if (!isDisabled(control, legends)
          && control.parents().stream().noneMatch(outer -> INERT.contains(outer.normalName()))) {
        add(control, checked, charset, fields);
      }
    }
    FormData.Encoding encoding =
        switch (setting("enctype").toLowerCase(Locale.ROOT)) {
          case "multipart/form-data" -> FormData.Encoding.MULTIPART;
          case "text/plain" -> FormData.Encoding.PLAIN;
          default -> FormData.Encoding.URLENCODED;
        };
    FormData data = new FormData(fields, encoding, charset.name());
    Map<String, List<String>> changes = new LinkedHashMap<>(postback);
    given.forEachEntry(
        (name, value) ->
            changes.put(name, Json.oneOrMany(value).stream().map(JsonNode::asText).toList()));
    changes.keySet().removeAll(ticked);
    return data.with(changes);
  }

  private void add(Element control, boolean checked, Charset charset, List<FormData.Field> fields) {
    String name = control.attr("name");
    String type = type(control);
    if (type.equals("image") && control.equals(button)) {
      String prefix = name.isEmpty() ? "" : name + ".";
      Stream.of("x", "y")
          .forEach(axis -> fields.add(new FormData.Field(prefix + axis, "0", false)));
    } else if (!name.isEmpty()) {
      values(control, checked, charset)
          .forEach(value -> fields.add(new FormData.Field(name, value, type.equals("file"))));
    }
  }

  private List<String> values(Element control, boolean checked, Charset charset) {
    String value = control.attr("value");
    return switch (type(control)) {
      case "select" -> selected(control);
      case "textarea" -> List.of(control.wholeText());
      case "checkbox", "radio" ->
          checked ? List.of(control.hasAttr("value") ? value : "on") : List.of();
      case "color" -> List.of(value.isEmpty() ? "#000000" : value);
      case "range" -> List.of(value.isEmpty() ? middle(control) : value);
      case "submit" ->
          control.equals(button)
              ? List.of(control.hasAttr("value") || control.nameIs("button") ? value : "Submit")
              : List.of();
      case "image", "reset", "button" -> List.of();
      case "file" -> List.of("");
      case "hidden" ->
          List.of(control.attr("name").equalsIgnoreCase("_charset_") ? charset.name() : value);
      default -> List.of(value.replace("\n", "").replace("\r", ""));
    };
  }

  /** A slider without a value stands in the middle. */
  private static String middle(Element range) {
    BigDecimal sum = bound(range, "min", "0").add(bound(range, "max", "100"));
    return sum.divide(BigDecimal.valueOf(2), sum.scale(), RoundingMode.HALF_UP).toPlainString();
  }

  private static BigDecimal bound(Element range, String name, String otherwise) {
    return new BigDecimal(
        range.attr(name).matches("-?\\d{1,15}(\\.\\d{1,15})?") ? range.attr(name) : otherwise);
  }

  private static List<String> selected(Element select) {
    List<Element> options = select.getElementsByTag("option");
    List<Element> chosen = options.stream().filter(option -> option.hasAttr("selected")).toList();
    Predicate<Element> enabled =
        option -> option.closest("option[disabled], optgroup[disabled]") == null;
    if (!select.hasAttr("multiple") && !chosen.isEmpty()) {
      chosen = List.of(chosen.get(chosen.size() - 1));
    } else if (!select.hasAttr("multiple") && select.attr("size").matches("\\D*[01]?\\D*")) {
      chosen = options.stream().filter(enabled).limit(1).toList();
    }
    return chosen.stream()
        .filter(enabled)
        .map(
            option ->
                option.hasAttr("value")
                    ? option.attr("value")
                    : option.wholeText().replaceAll("\\s+", " ").trim())
        .toList();
  }

  private static boolean isSubmitButton(Element element) {
    return type(element).equals("submit") || type(element).equals("image");
  }

  private static String type(Element control) {
    String type = control.attr("type").toLowerCase(Locale.ROOT);
    if (control.nameIs("button")) {
      return type.equals("reset") || type.equals("button") ? type : "submit";
    }
    return !control.nameIs("input")
        ? control.normalName()
        : type.equals("select") || type.equals("textarea") ? "text" : type;
  }
}
