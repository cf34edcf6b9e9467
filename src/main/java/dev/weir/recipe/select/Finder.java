package dev.weir.recipe.select;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.PageBody;
import dev.weir.document.content.MainContent;
import dev.weir.document.script.ScriptVariable;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.Nodes;
import dev.weir.recipe.value.MatchText;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/**
 * A way to select that is no selector language: {@code main}, {@code table}, {@code variable},
 * {@code item}, {@code appData}, {@code header}, {@code response} or {@code rel}.
 */
public abstract class Finder {
  /** What it needs of a page. */
  public enum Input {
    MARKUP,
    TEXT,
    /** Needs no body, but may read one, as {@link RelLinks} does. */
    HEADERS
  }

  private final String description;
  private final Input input;
  private final Reads reads;

  /** A finder gets the whole page, unless it declares less with the other constructor. */
  protected Finder(String description, Input input) {
    this(description, input, Reads.ANYTHING);
  }

  protected Finder(String description, Input input, Reads reads) {
    this.description = description;
    this.input = input;
    this.reads = reads;
  }

  Input input() {
    return input;
  }

  public Reads reads() {
    return reads;
  }

  @Override
  public String toString() {
    return description;
  }

  /**
   * Whether its matches count as a JSON page does: a list stands for its members, and a string may
   * be parsed.
   */
  public boolean givesJson() {
    return false;
  }

  /**
   * Whether one object may stand in several places of a match, as when two components get the same
   * list.
   */
  boolean sharesParts() {
    return false;
  }

  /** What its matches may be. */
  MatchType type() {
    return givesJson() ? MatchType.JSON : MatchType.TEXT;
  }

  /** With {@link Input#MARKUP}, it never starts from a {@link Match.Whole}. */
  public abstract Matches find(Match from, PageContext context);

  /** The matches for a query that takes only the first. */
  public Matches findOne(Match from, PageContext context) {
    return find(from, context);
  }

  /** A copy of the page's main content. */
  public static final class Main extends Finder {
    public Main() {
      super("the main content", Input.MARKUP, Reads.HTML_PAGE);
    }

    @Override
    public Matches find(Match from, PageContext context) {
      if (!(MatchText.node(from) instanceof Element root)) {
        return Matches.none();
      }
      Element content = MainContent.of(root, context.reading());
      if (content == null) {
        return Matches.none();
      }
      Nodes.holding(content);
      context.session().copied(content, root);
      return Matches.of(new Match.Markup(content));
    }
  }

  /** The literals that the scripts of a page, or a text that is a script, assign to a name. */
  public static final class Variable extends Finder {
    private final ScriptVariable name;

    public Variable(ScriptVariable name) {
      super("the variable " + name, Input.TEXT, Reads.HTML_PAGE);
      this.name = name;
    }

    @Override
    public boolean givesJson() {
      return true;
    }

    @Override
    public Matches find(Match from, PageContext context) {
      return name.all(scripts(from), context.heap());
    }

    @Override
    public Matches findOne(Match from, PageContext context) {
      return name.last(scripts(from), context.heap());
    }

    private static List<String> scripts(Match from) {
      if (from instanceof Match.Whole whole
          && whole.body().format() != PageFormat.HTML
          && whole.body().format() != PageFormat.XML) {
        return List.of(whole.body().text());
      }
      boolean page =
          MatchText.node(from) instanceof Element root && root.firstElementChild() != null;
      Stream<Match> scripts =
          page
              ? ((Element) Objects.requireNonNull(MatchText.node(from)))
                  .stream().filter(Variable::isCode).map(Match.Markup::new)
              : Stream.of(from);
      return scripts.map(MatchText::exact).toList();
    }

    /** Pages also keep templates and data in script elements. */
    private static boolean isCode(Element element) {
      return element.nameIs("script")
          && element.attr("type").matches("(?i)\\s*|module|.*(java|ecma|j)script.*");
    }
  }

  /** The bodies that a rendered page has got from the URLs that {@code wanted} admits. */
  public static final class Responses extends Finder {
    private final Predicate<Url> wanted;

    public Responses(String patterns, Predicate<Url> wanted) {
      super("the responses from " + patterns, Input.HEADERS, Reads.NOTHING);
      this.wanted = wanted;
    }

    public boolean wants(Url url) {
      return wanted.test(url);
    }

    @Override
    public boolean givesJson() {
      return true;
    }

    @Override
    public Matches find(Match from, PageContext context) {
      return Matches.of(
          Objects.requireNonNullElse(context.page().loaded(), List.<Page.Loaded>of()).stream()
              .filter(loaded -> wanted.test(loaded.url()))
              .map(loaded -> PageBody.value(loaded.body(), loaded.contentType(), context.heap()))
              .iterator());
    }
  }

  /** Each line of a response header. */
  public static final class Header extends Finder {
    private final String name;

    public Header(String name) {
      super("the header " + name, Input.HEADERS, Reads.NOTHING);
      this.name = name;
    }

    @Override
    public Matches find(Match from, PageContext context) {
      return Matches.of(
          context.page().headers().apply(name).stream()
              .map(value -> new Match.Value(TextNode.valueOf(value)))
              .iterator());
    }
  }
}
