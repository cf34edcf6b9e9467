package dev.weir.document.reading.style;

import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** The rules of a page's own {@code style} elements, and the cascade over them. */
public final class PageStyles {
  private static final int RULE_BYTES = 400;

  /** The classes that scripts set on a click. */
  private static final Pattern OPENED =
      Pattern.compile("[.-](?:active|current|selected|open|opened|expanded)(?![\\w-])");

  /** A page's first script takes this class away, so no person sees its rules at work. */
  private static final Pattern WITHOUT_SCRIPTS = Pattern.compile("[.-]no-?js(?![\\w-])");

  private static final Pattern PART = Pattern.compile("[.#][\\w-]++");
  private static final Pattern LAST_COMPOUND = Pattern.compile("(?<![^\\s>+~])[^\\s>+~]++$");

  /** The values that can change a reading. Any other matters only where it overrides one. */
  private static final Pattern NOTABLE =
      Pattern.compile(
          "display:(?:none|block|(?:inline-)?(?:flex|grid))|visibility:[hc]|clip|(?:left|top|text-indent):-\\d{3}|height:1px|font-size:0(?![.\\d])"
              + "|vertical-align:(?:su|top|text-top)|text-decoration.*line-through"
              + "|white-space:(?:pre|break)|user-select:none|unicode-bidi");

  private record Rule(StyleSelector selector, long rank, Map<String, String> declared) {}

  // By the key of their selector.
  private final Map<String, List<Rule>> notable = new HashMap<>();
  private final Map<String, List<Rule>> overriding = new HashMap<>();

  /** The classes and ids that a rule shows after a click, or on a condition that is not known. */
  private final Set<String> opened = new HashSet<>();

  private final boolean quirks;
  private int count;

  public PageStyles(Node page, HeapShare heap) {
    quirks = page instanceof Document whole && whole.quirksMode() == Document.QuirksMode.quirks;
    OmittedElement.visitAll(
        page,
        element -> {
          if (element.nameIs("style") && StyleSheet.holds(element.attr("media"))) {
            // In a rendered page, a component's own rules stand within it, and hold only there.
            Element parent = element.parent();
            String scope =
                parent != null && parent.normalName().contains("-")
                    ? parent.normalName() + " "
                    : "";
            StyleSheet.read(
                Nodes.exactText(element, Deadline.current()),
                (selector, declared) -> add(scope + selector, declared, heap));
          }
          return !element.nameIs("template") && !element.nameIs("noscript");
        });
  }

  private void add(String text, Map<String, String> declared, HeapShare heap) {
    if (text.contains("js") && WITHOUT_SCRIPTS.matcher(text).find()) {
      return;
    }
    heap.addValue(RULE_BYTES);
    StyleSelector selector = StyleSelector.of(text);
    if (selector != null) {
      (declared.entrySet().stream().anyMatch(PageStyles::isNotable) ? notable : overriding)
          .computeIfAbsent(selector.key(), key -> new ArrayList<>())
          .add(new Rule(selector, ((long) selector.specificity() << 32) + count++, declared));
    }
    if (!declared.getOrDefault("display", "none").startsWith("none")
        && (OPENED.matcher(text).find() || (selector == null && !text.contains(":hover")))) {
      Matcher subject = LAST_COMPOUND.matcher(text);
      Matcher part = PART.matcher(subject.find() ? subject.group() : "");
      while (part.find()) {
        opened.add(part.group());
      }
    }
  }

  public StyledElement of(Element element) {
    List<String> classes = StyledElement.classesOf(element);
    String style = element.attr("style");
    Map<String, String> inline =
        style.isEmpty() ? Map.of() : StyleSheet.declarations(StyleSheet.withoutComments(style));
    if (count == 0) {
      return new StyledElement(element, classes, inline, inline, false);
    }
    List<String> keys = new ArrayList<>(List.of(element.normalName(), "#" + element.id()));
    classes.forEach(name -> keys.add("." + name));
    List<Rule> matching = new ArrayList<>();
    collect(notable, keys, element, matching);
    boolean opens = !opened.isEmpty() && !Collections.disjoint(opened, keys);
    if (matching.isEmpty() && inline.isEmpty()) {
      return new StyledElement(element, classes, inline, inline, opens);
    }
    collect(overriding, keys, element, matching);
    matching.sort(Comparator.comparingLong(Rule::rank));
    Map<String, String> all = new HashMap<>();
    matching.forEach(rule -> override(all, rule.declared));
    override(all, inline);
    return new StyledElement(element, classes, inline, all, opens);
  }

  private static boolean isNotable(Map.Entry<String, String> declared) {
    return NOTABLE.matcher(declared.getKey() + ":" + declared.getValue()).lookingAt();
  }

  private void collect(
      Map<String, List<Rule>> rules, List<String> keys, Element element, List<Rule> into) {
    for (String key : keys) {
      for (Rule rule : rules.getOrDefault(key, List.of())) {
        Deadline.current().tick();
        if (rule.selector.matches(element, quirks)) {
          into.add(rule);
        }
      }
    }
  }

  private static void override(Map<String, String> style, Map<String, String> later) {
    later.forEach((name, value) -> style.merge(name, value, StyleSheet::stronger));
  }
}
