package dev.weir.recipe.select.xpath;

import dev.weir.limit.Deadline;
import java.util.List;
import java.util.Set;
import net.sf.saxon.Configuration;
import net.sf.saxon.lib.Feature;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.regex.RegularExpression;
import net.sf.saxon.str.UnicodeString;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.type.TypeHierarchy;

/** Saxon's configuration: no way out to files, URLs or the environment, and no work unwatched. */
final class Sandbox extends Configuration {
  static final Sandbox INSTANCE = new Sandbox();

  /** The functions that read the outside, or could find or run one that does. */
  private static final Set<String> BARRED =
      Set.of(
          "doc",
          "doc-available",
          "document",
          "collection",
          "uri-collection",
          "unparsed-text",
          "unparsed-text-lines",
          "unparsed-text-available",
          "json-doc",
          "environment-variable",
          "available-environment-variables",
          "transform",
          "load-xquery-module",
          "function-lookup",
          "parse-xml",
          "parse-xml-fragment",
          "serialize",
          "trace",
          "put");

  private static final Set<NamespaceUri> LIBRARIES =
      Set.of(
          NamespaceUri.FN,
          NamespaceUri.MATH,
          NamespaceUri.MAP_FUNCTIONS,
          NamespaceUri.ARRAY_FUNCTIONS,
          NamespaceUri.SCHEMA);

  private Sandbox() {
    // A second wall, behind the barred functions.
    setConfigurationProperty(Feature.ALLOWED_PROTOCOLS, "");
    setConfigurationProperty(Feature.ALLOW_EXTERNAL_FUNCTIONS, false);
    // No constant folding: compiling must never run the user's expression.
    setConfigurationProperty(Feature.OPTIMIZATION_LEVEL, "lmt");
    setErrorReporterFactory(config -> error -> {});
  }

  /** Saxon asks this of every call, and of every reference such as {@code doc#1}. */
  @Override
  public boolean isDisabledFunction(StructuredQName function) {
    return !(LIBRARIES.contains(function.getNamespaceUri()) || ScrapyFunctions.has(function))
        || (function.hasURI(NamespaceUri.FN) && BARRED.contains(function.getLocalPart()));
  }

  /** Every pass of Saxon's compiler comes by here, so this bounds the time to compile. */
  @Override
  public TypeHierarchy getTypeHierarchy() {
    Deadline.current().tick();
    return super.getTypeHierarchy();
  }

  @Override
  public RegularExpression compileRegularExpression(
      UnicodeString regex, String flags, String language, List<String> warnings)
      throws XPathException {
    return new DeadlineRegex(regex, flags, language, warnings, this);
  }
}
