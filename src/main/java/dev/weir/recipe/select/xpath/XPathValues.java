package dev.weir.recipe.select.xpath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.text.JsonNumbers;
import dev.weir.event.Json;
import dev.weir.limit.Deadline;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import net.sf.saxon.ma.arrays.ArrayItem;
import net.sf.saxon.ma.map.KeyValuePair;
import net.sf.saxon.ma.map.MapItem;
import net.sf.saxon.om.FunctionItem;
import net.sf.saxon.om.GroundedValue;
import net.sf.saxon.om.Item;
import net.sf.saxon.s9api.XdmArray;
import net.sf.saxon.s9api.XdmAtomicValue;
import net.sf.saxon.s9api.XdmEmptySequence;
import net.sf.saxon.s9api.XdmMap;
import net.sf.saxon.s9api.XdmValue;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.value.BooleanValue;
import net.sf.saxon.value.DecimalValue;
import net.sf.saxon.value.IntegerValue;
import net.sf.saxon.value.NumericValue;

/** Converts between JSON and XPath's values. */
final class XPathValues {
  private static final int MAX_DEPTH = 100;

  private XPathValues() {}

  static XdmValue fromJson(JsonNode json) {
    return switch (json.getNodeType()) {
      case OBJECT -> {
        Map<XdmAtomicValue, XdmValue> entries = new LinkedHashMap<>();
        json.forEachEntry((key, value) -> entries.put(new XdmAtomicValue(key), fromJson(value)));
        yield new XdmMap(entries);
      }
      case ARRAY -> new XdmArray(json.valueStream().map(XPathValues::fromJson).toList());
      case NUMBER -> number(json);
      case BOOLEAN -> new XdmAtomicValue(json.booleanValue());
      case NULL, MISSING -> XdmEmptySequence.getInstance();
      default -> new XdmAtomicValue(json.asText());
    };
  }

  private static XdmValue number(JsonNode json) {
    if (json.isIntegralNumber()) {
      return XdmValue.wrap(IntegerValue.makeIntegerValue(json.bigIntegerValue()));
    }
    // As a decimal, 1e999999999 would be spelled out in full by the first sum.
    return Math.abs(json.decimalValue().scale()) > 400
        ? new XdmAtomicValue(json.doubleValue())
        : new XdmAtomicValue(json.decimalValue());
  }

  static Match toMatch(Item item) throws XPathException {
    return item instanceof TreeNode node ? node.toMatch() : new Match.Value(toJson(item, 0));
  }

  private static JsonNode toJson(GroundedValue value, int depth) throws XPathException {
    Deadline.current().tick();
    if (depth > MAX_DEPTH) {
      throw new XPathException("its value nests deeper than the limit of " + MAX_DEPTH);
    }
    if (value.getLength() != 1) {
      return value.getLength() == 0 ? NullNode.instance : list(value.asIterable(), depth);
    }
    Item item = value.head();
    if (item instanceof BooleanValue flag) {
      return BooleanNode.valueOf(flag.getBooleanValue());
    }
    if (item instanceof NumericValue number) {
      // JSON has no NaN and no infinity.
      boolean finite = number instanceof DecimalValue || Double.isFinite(number.getDoubleValue());
      return finite ? JsonNumbers.json(new BigDecimal(number.getStringValue())) : NullNode.instance;
    }
    if (item instanceof ArrayItem array) {
      return list(array.members(), depth);
    }
    if (item instanceof MapItem map) {
      ObjectNode object = Json.object();
      for (KeyValuePair entry : map.keyValuePairs()) {
        object.set(entry.key().getStringValue(), toJson(entry.value(), depth + 1));
      }
      return object;
    }
    if (item instanceof FunctionItem) {
      throw new XPathException("its value is a function; call it");
    }
    return JsonNodeFactory.instance.textNode(item.getStringValue());
  }

  private static JsonNode list(Iterable<? extends GroundedValue> members, int depth)
      throws XPathException {
    ArrayNode list = Json.array();
    for (GroundedValue member : members) {
      list.add(toJson(member, depth + 1));
    }
    return list;
  }
}
