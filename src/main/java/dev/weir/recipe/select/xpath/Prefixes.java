package dev.weir.recipe.select.xpath;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.StructuredQName;
import org.jspecify.annotations.Nullable;

/**
 * Makes names match as a document writes them. Each prefix that a query uses stands for a made-up
 * namespace of its own, and a node reports the namespace of its prefix, whatever that is bound to.
 * Documents add nothing here, nor to Saxon's pools.
 */
final class Prefixes {
  private static final String MADE_UP = "urn:weir:prefix:";
  private static final NamespaceUri UNASKED = NamespaceUri.of(MADE_UP);
  private static final Map<String, NamespaceUri> URIS = new ConcurrentHashMap<>();
  private static final Map<NamespaceUri, String> PREFIXES = new ConcurrentHashMap<>();

  static {
    bind("", NamespaceUri.NULL);
    bind("xml", NamespaceUri.XML);
    bind("xs", NamespaceUri.SCHEMA);
    bind("fn", NamespaceUri.FN);
    bind("math", NamespaceUri.MATH);
    bind("map", NamespaceUri.MAP_FUNCTIONS);
    bind("array", NamespaceUri.ARRAY_FUNCTIONS);
  }

  private Prefixes() {}

  private static NamespaceUri bind(String prefix, NamespaceUri uri) {
    PREFIXES.put(uri, prefix);
    URIS.put(prefix, uri);
    return uri;
  }

  static NamespaceUri inQuery(String prefix) {
    NamespaceUri known = URIS.get(prefix);
    return known != null ? known : bind(prefix, NamespaceUri.of(MADE_UP + prefix));
  }

  static NamespaceUri inDocument(String prefix) {
    return URIS.getOrDefault(prefix, UNASKED);
  }

  /** How a document writes the name, or null if the query gave a namespace in place of a prefix. */
  static @Nullable String written(StructuredQName name) {
    if (name.getNamespaceUri().isEmpty()) {
      return name.getLocalPart();
    }
    String prefix = PREFIXES.get(name.getNamespaceUri());
    return prefix == null ? null : prefix + ":" + name.getLocalPart();
  }
}
