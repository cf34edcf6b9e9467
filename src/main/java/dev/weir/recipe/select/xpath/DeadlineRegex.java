package dev.weir.recipe.select.xpath;

import dev.weir.limit.Deadline;
import java.util.List;
import java.util.function.IntPredicate;
import net.sf.saxon.Configuration;
import net.sf.saxon.regex.ARegularExpression;
import net.sf.saxon.regex.RegexIterator;
import net.sf.saxon.str.UnicodeString;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.tree.iter.AtomicIterator;
import net.sf.saxon.z.IntIterator;

/**
 * A regex of {@code matches}, {@code replace} or {@code tokenize} that ticks the deadline as it
 * reads.
 */
final class DeadlineRegex extends ARegularExpression {
  DeadlineRegex(
      UnicodeString regex,
      String flags,
      String language,
      List<String> warnings,
      Configuration config)
      throws XPathException {
    super(regex, flags, language, warnings, config);
  }

  @Override
  public boolean matches(UnicodeString input) {
    return super.matches(new Watched(input));
  }

  @Override
  public boolean containsMatch(UnicodeString input) {
    return super.containsMatch(new Watched(input));
  }

  @Override
  public AtomicIterator tokenize(UnicodeString input) {
    return super.tokenize(new Watched(input));
  }

  @Override
  public RegexIterator analyze(UnicodeString input) {
    return super.analyze(new Watched(input));
  }

  @Override
  public UnicodeString replace(UnicodeString input, UnicodeString replacement)
      throws XPathException {
    UnicodeString result = super.replace(new Watched(input), replacement);
    return result instanceof Watched ? input : result;
  }

  private static final class Watched extends UnicodeString {
    private final UnicodeString text;
    private final Deadline deadline = Deadline.current();

    Watched(UnicodeString text) {
      this.text = text.tidy();
    }

    @Override
    public long length() {
      deadline.tick();
      return text.length();
    }

    @Override
    public int codePointAt(long index) {
      deadline.tick();
      return text.codePointAt(index);
    }

    @Override
    public int getWidth() {
      return text.getWidth();
    }

    @Override
    public long indexOf(int codePoint, long from) {
      return text.indexOf(codePoint, from);
    }

    @Override
    public long indexWhere(IntPredicate test, long from) {
      return text.indexWhere(test, from);
    }

    @Override
    public IntIterator codePoints() {
      return text.codePoints();
    }

    @Override
    public UnicodeString substring(long start, long end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text.toString();
    }
  }
}
