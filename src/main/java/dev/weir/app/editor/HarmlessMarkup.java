package dev.weir.app.editor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.reading.Images;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Json;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;

/**
 * Says which tags and attributes of a foreign page the editor shows. Only those that are listed
 * here pass, and none of them runs code, loads anything or leads anywhere.
 */
final class HarmlessMarkup {
  private static final Set<String> UNSEEN =
      words("head script style noscript template link meta base title source track param noframes");

  /** These show other documents or media. An empty box takes their place. */
  private static final Set<String> OPAQUE =
      words("iframe frame frameset object embed applet video audio canvas");

  private static final Set<String> HTML_TAGS =
      words(
          """
          html body a abbr address article aside b bdi bdo big blockquote br button caption center cite
          code col colgroup data dd del details dfn dialog div dl dt em fieldset figcaption figure font
          footer h1 h2 h3 h4 h5 h6 header hgroup hr i img input ins kbd label legend li main mark menu nav
          nobr ol optgroup option p picture pre q rp rt ruby s samp section select small span strike strong
          sub summary sup table tbody td textarea tfoot th thead time tr tt u ul var wbr""");

  private static final Set<String> HTML_ATTRIBUTES =
      words(
          """
          id class style lang dir title hidden role alt width height align valign bgcolor color face size
          border cellpadding cellspacing colspan rowspan nowrap span start reversed clear hspace vspace
          placeholder value checked selected rows cols""");

  /** SVG minds the case of its names. */
  private static final Map<String, String> SVG_NAMES =
      words(
              """
              svg g defs symbol use path circle ellipse line polygon polyline rect text tspan linearGradient
              radialGradient stop clipPath""")
          .stream()
          .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), name -> name));

  private static final Map<String, String> SVG_ATTRIBUTES =
      words(
              """
              id class style width height viewBox preserveAspectRatio d points x y x1 y1 x2 y2 cx cy r rx ry
              transform offset opacity fill fill-rule clip-rule stroke stroke-width stroke-linecap
              stroke-linejoin stop-color font-size text-anchor""")
          .stream()
          .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), name -> name));

  /** Style sheets select by these. Without scripts, a custom element does nothing. */
  private static final Pattern OWN_TAG = Pattern.compile("[a-z][a-z\\d]*-[a-z\\d-]*");

  private static final Pattern OWN_ATTRIBUTE =
      Pattern.compile("(?!data-weir)(?:data|aria)-[a-z\\d_-]+");
  private static final int LONGEST_OWN_VALUE = 200;
  private static final Set<String> INPUT_TYPES = words("button checkbox radio hidden submit");

  private HarmlessMarkup() {}

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }

  static boolean isShown(Element element) {
    return isSvg(element)
        ? SVG_NAMES.containsKey(element.normalName())
        : !UNSEEN.contains(element.normalName());
  }

  static boolean isOpaque(Element element) {
    return OPAQUE.contains(element.normalName());
  }

  private static boolean isSvg(Element element) {
    return element.tag().namespace().equals(Parser.NamespaceSvg);
  }

  /** For an element that {@link #isShown}. A picture's address is apart, for Weir to load. */
  static ObjectNode of(Element element) {
    String name = element.normalName();
    boolean isSvg = isSvg(element);
    ObjectNode json = Json.object().put("tag", isSvg ? SVG_NAMES.get(name) : htmlTag(element));
    ObjectNode attributes = Json.object();
    for (Attribute attribute : element.attributes()) {
      String key = attribute.getKey().toLowerCase(Locale.ROOT);
      String value = attribute.getValue();
      if (isSvg && name.equals("use") && key.endsWith("href") && value.matches("#[\\w-]+")) {
        attributes.put("href", value);
      } else if (isSvg
          && SVG_ATTRIBUTES.containsKey(key)
          && !value.matches("(?is).*url\\((?!#).*")) {
        attributes.put(SVG_ATTRIBUTES.get(key), value);
      } else if ((!isSvg && HTML_ATTRIBUTES.contains(key))
          || (OWN_ATTRIBUTE.matcher(key).matches() && value.length() <= LONGEST_OWN_VALUE)) {
        attributes.put(key, value);
      }
    }
    if (isSvg) {
      json.put("svg", true);
    } else if (name.equals("a") && element.hasAttr("href")) {
      attributes.put("href", "#");
    } else if (name.equals("img")) {
      String source = element.attr("src");
      String address = Images.address(element);
      json.put("image", address.isEmpty() && source.startsWith("data:image/") ? source : address);
    } else if (name.equals("input")) {
      String type = element.attr("type").toLowerCase(Locale.ROOT);
      attributes.put("type", INPUT_TYPES.contains(type) ? type : "text");
    } else if (name.equals("details")) {
      attributes.put("open", "");
    }
    return attributes.isEmpty() ? json : json.set("attributes", attributes);
  }

  private static String htmlTag(Element element) {
    String name = element.normalName();
    if (HTML_TAGS.contains(name) || OWN_TAG.matcher(name).matches()) {
      return name;
    }
    return Nodes.isBlock(element) || isOpaque(element) ? "div" : "span";
  }

  /** The page's style sheets in their order, each as its text or its address. */
  static ArrayNode styles(Document page) {
    ArrayNode styles = Json.array();
    for (Element sheet : page.stream().filter(HarmlessMarkup::isSheet).toList()) {
      if (sheet.closest("template") == null) {
        // A sheet for print that has a handler is switched on by that, once it has loaded.
        ObjectNode json =
            styles.addObject().put("media", sheet.hasAttr("onload") ? "" : sheet.attr("media"));
        if (sheet.nameIs("link")) {
          json.put("url", sheet.attr("href"));
        } else {
          json.put("text", sheet.data() + sheet.wholeOwnText());
        }
      }
    }
    return styles;
  }

  private static boolean isSheet(Element element) {
    String relation = element.attr("rel").toLowerCase(Locale.ROOT);
    boolean linksToOne =
        (relation.contains("stylesheet") && !relation.contains("alternate"))
            || (element.attr("as").equals("style") && element.hasAttr("onload"));
    return element.nameIs("style")
        || (element.nameIs("link") && element.hasAttr("href") && linksToOne);
  }
}
