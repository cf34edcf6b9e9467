package dev.weir.document.text;

import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ValueNode;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Makes JSON numbers that print as people write them. */
public final class JsonNumbers {
  private static final int MAX_WHOLE_DIGITS = 400;

  private JsonNumbers() {}

  /** A whole number has no fraction and no exponent; no other has trailing zeros. */
  public static ValueNode json(BigDecimal number) {
    if (number.scale() < -MAX_WHOLE_DIGITS) {
      return DecimalNode.valueOf(number);
    }
    BigDecimal plain = number.stripTrailingZeros();
    if (plain.scale() > 0 || plain.precision() - plain.scale() > MAX_WHOLE_DIGITS) {
      return DecimalNode.valueOf(plain);
    }
    BigInteger whole = plain.toBigInteger();
    if (whole.bitLength() < Integer.SIZE) {
      return IntNode.valueOf(whole.intValue());
    }
    return whole.bitLength() < Long.SIZE
        ? LongNode.valueOf(whole.longValue())
        : BigIntegerNode.valueOf(whole);
  }
}
