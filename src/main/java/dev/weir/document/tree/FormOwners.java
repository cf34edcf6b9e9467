package dev.weir.document.tree;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.FormElement;
import org.jspecify.annotations.Nullable;

/**
 * Says which form each control of an HTML page belongs to. That need not be an ancestor: a {@code
 * form} attribute can name another, and a form that stands between table rows owns the controls
 * that follow it. Only jsoup's own parser records the latter.
 */
public final class FormOwners {
  private static final Set<String> CONTROLS = Set.of("input", "button", "select", "textarea");

  /** jsoup's public way to this list, {@code elements()}, takes quadratic time. */
  private static final VarHandle LINKED = linkedControls();

  private final Map<Element, Element> owners = new HashMap<>();
  private final Map<Element, List<Element>> controls = new HashMap<>();

  /**
   * The two trees are equal, element for element. Queries run on the first; jsoup built the second.
   */
  public FormOwners(Document queried, Document byJsoup) {
    List<Element> elements = queried.getAllElements();
    List<Element> twins = byJsoup.getAllElements();
    Map<String, Element> byId = new HashMap<>();
    Map<Element, Element> formOfTwin = new HashMap<>();
    for (int i = 0; i < elements.size(); i++) {
      Element element = elements.get(i);
      byId.putIfAbsent(element.id(), element);
      if (twins.get(i) instanceof FormElement form) {
        linkedTo(form).forEach(control -> formOfTwin.put(control, element));
      }
    }
    byId.remove("");
    for (int i = 0; i < elements.size(); i++) {
      Element control = elements.get(i);
      if (CONTROLS.contains(control.normalName())) {
        Element form =
            control.hasAttr("form")
                ? byId.get(control.attr("form"))
                : formOfTwin.getOrDefault(twins.get(i), around(control));
        if (form != null && form.nameIs("form")) {
          owners.put(control, form);
          controls.computeIfAbsent(form, f -> new ArrayList<>()).add(control);
        }
      }
    }
  }

  private static VarHandle linkedControls() {
    try {
      return MethodHandles.privateLookupIn(FormElement.class, MethodHandles.lookup())
          .findVarHandle(FormElement.class, "linkedEls", ArrayList.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of jsoup keeps a form's controls in another way", e);
    }
  }

  /** The controls that the parser met while this form was open. */
  private static List<Element> linkedTo(FormElement form) {
    return ((List<?>) LINKED.get(form)).stream().map(Element.class::cast).toList();
  }

  private static @Nullable Element around(Element element) {
    Element at = element;
    while (at != null && !at.nameIs("form")) {
      at = at.parent();
    }
    return at;
  }

  /** The form that a control belongs to, or that any other element is or lies in. */
  public @Nullable Element formOf(Element element) {
    return CONTROLS.contains(element.normalName()) ? owners.get(element) : around(element);
  }

  /** In document order. */
  public List<Element> controlsOf(Element form) {
    return controls.getOrDefault(form, List.of());
  }
}
