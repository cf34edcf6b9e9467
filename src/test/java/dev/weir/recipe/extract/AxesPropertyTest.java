package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.value;
import static dev.weir.recipe.extract.StreamingPropertyTest.pick;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.Random;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.XPathCompiler;
import net.sf.saxon.s9api.XdmNode;
import org.junit.jupiter.api.Test;

/** Holds Weir's view of jsoup's nodes, and its guards, against plain Saxon on Saxon's own tree. */
class AxesPropertyTest {
  private static final String[] AXES =
      "child descendant descendant-or-self parent ancestor ancestor-or-self following preceding following-sibling preceding-sibling self attribute"
          .split(" ");
  private static final String[] TESTS = {
    "a",
    "b",
    "p:a",
    "*:a",
    "p:*",
    "k",
    "*",
    "node()",
    "text()",
    "comment()",
    "processing-instruction('pi')"
  };
  private static final String[] PREDICATES = {
    "",
    "",
    "",
    "[1]",
    "[2]",
    "[last()]",
    "[@k = 1]",
    "[b]",
    "[. = 'x']",
    "[position() = (1 to 2)]",
    "[some $c in * satisfies $c/@k]"
  };

  @Test
  void agreesWithSaxonsOwnTree() throws SaxonApiException {
    Processor saxon = new Processor(false);
    XPathCompiler compiler = saxon.newXPathCompiler();
    compiler.setBackwardsCompatible(true);
    compiler.setWarningHandler(warning -> {});
    compiler.declareNamespace("p", "urn:p");
    Random random = new Random(2);
    for (int round = 0; round < Integer.getInteger("weir.rounds", 400); round++) {
      String xml = "<a xmlns:p='urn:p'>" + StreamingPropertyTest.element(random, 1) + "</a>";
      XdmNode document = saxon.newDocumentBuilder().build(new StreamSource(new StringReader(xml)));
      String path =
          pick(random, "//*", "//node()", "//@k", "(//b | //text())")
              + step(random)
              + pick(random, "", step(random));
      String xpath =
          "string-join(("
              + pick(random, path, path, "(" + path + ")[2]", path + " | //c")
              + ") ! concat(name(), count(ancestor::*), .), '|')";
      assertThat(value(xpath, XML, xml).asText())
          .as("%s on %s", xpath, xml)
          .isEqualTo(compiler.evaluateSingle(xpath, document).getStringValue());
    }
  }

  private static String step(Random random) {
    return "/" + pick(random, AXES) + "::" + pick(random, TESTS) + pick(random, PREDICATES);
  }
}
