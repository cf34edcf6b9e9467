package dev.weir.recipe.select.xpath;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.limit.Deadline;
import dev.weir.limit.DeadlineText;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.saxon.expr.AndExpression;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.StaticContext;
import net.sf.saxon.expr.VennExpression;
import net.sf.saxon.expr.parser.OperatorSymbol;
import net.sf.saxon.functions.SystemFunction;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.Sequence;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.type.Type;
import net.sf.saxon.type.gnode.NamedXNodeType;
import net.sf.saxon.value.BooleanValue;
import net.sf.saxon.value.SequenceType;
import net.sf.saxon.value.StringValue;
import org.jspecify.annotations.Nullable;

/**
 * The functions that Scrapy adds to XPath. Their regular expressions are Java's, which are close to
 * Python's.
 */
final class ScrapyFunctions {
  private static final Set<String> NAMES =
      Set.of("re:test", "re:replace", "set:difference", "set:intersection");

  private static final Cache<String, Pattern> PATTERNS =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();

  private static final JavaFunction TEST =
      new JavaFunction(
          "test",
          SequenceType.ANY_SEQUENCE,
          SequenceType.SINGLE_BOOLEAN,
          given -> BooleanValue.get(matcher(given).find()));

  private static final JavaFunction REPLACE =
      new JavaFunction(
          "replace",
          SequenceType.ANY_SEQUENCE,
          SequenceType.SINGLE_STRING,
          ScrapyFunctions::replace);

  private ScrapyFunctions() {}

  /** Whether it is one of those that have a prefix. */
  static boolean has(StructuredQName name) {
    return NAMES.contains(String.valueOf(Prefixes.written(name)));
  }

  /** The call, or null if there is no such function for so many arguments. */
  static @Nullable Expression call(
      StructuredQName name, Expression[] given, StaticContext context) {
    int count = given.length;
    return switch (name.getDisplayName()) {
      case "has-class" ->
          Stream.of(given)
              .map(token -> hasClass(token, context))
              .reduce(AndExpression::new)
              .orElse(null);
      case "re:test" -> count == 2 || count == 3 ? TEST.call(given) : null;
      case "re:replace" -> count == 4 ? REPLACE.call(given) : null;
      case "set:difference" ->
          count == 2 ? new VennExpression(given[0], OperatorSymbol.EXCEPT, given[1]) : null;
      case "set:intersection" ->
          count == 2 ? new VennExpression(given[0], OperatorSymbol.INTERSECT, given[1]) : null;
      default -> null;
    };
  }

  private static Expression hasClass(Expression token, StaticContext context) {
    Expression classes =
        new AxisExpression(
            AxisInfo.ATTRIBUTE,
            NamedXNodeType.make(Type.ATTRIBUTE, NamespaceUri.NULL, "class", Sandbox.INSTANCE));
    return SystemFunction.makeCall(
        "contains-token", context.makeRetainedStaticContext(), classes, token);
  }

  private static Sequence replace(Sequence[] given) throws XPathException {
    // Python writes a group as \1, where Java has $1.
    String replacement = text(given[3]).replace("$", "\\$").replaceAll("\\\\(\\d)", "\\$$1");
    String flags = text(given[2]);
    Matcher matcher = matcher(text(given[0]), text(given[1]), flags);
    return new StringValue(
        flags.contains("g") ? matcher.replaceAll(replacement) : matcher.replaceFirst(replacement));
  }

  private static Matcher matcher(Sequence[] given) throws XPathException {
    return matcher(text(given[0]), text(given[1]), given.length > 2 ? text(given[2]) : "");
  }

  private static Matcher matcher(String text, String regex, String flags) {
    Pattern pattern =
        PATTERNS.get((flags.contains("i") ? "(?Ui)" : "(?U)") + regex, Pattern::compile);
    return pattern.matcher(new DeadlineText(text, Deadline.current()));
  }

  private static String text(Sequence argument) throws XPathException {
    Item first = argument.head();
    return first == null ? "" : first.getStringValue();
  }
}
