// Decodes Kafka values with Confluent's client, and prints each as a line of JSON.
// Usage: node decode-avro.js REGISTRY TOPIC, with a value in Base64 on each line of the input.
const fs = require("fs");
const avro = require("avsc");
const { AvroDeserializer, SchemaRegistryClient, SerdeType, SubjectNameStrategyType } =
  require("@confluentinc/schemaregistry");

// The client leaves logical types to its user. These take all that they know from the schema.
function logical(convert) {
  return class extends avro.types.LogicalType {
    constructor(schema, options) {
      super(schema, options);
      this.read = (value) => convert(value, schema);
    }
    _fromValue(value) {
      return this.read(value);
    }
    _toValue(value) {
      return value;
    }
  };
}

const logicalTypes = {
  date: logical((days) => new Date(days * 86400000).toISOString().slice(0, 10)),
  "timestamp-millis": logical((millis) => new Date(millis).toISOString()),
  decimal: logical((bytes, { scale }) =>
    `${BigInt.asIntN(bytes.length * 8, BigInt("0x" + bytes.toString("hex")))}e-${scale}`),
};

async function main(url, topic) {
  const client = new SchemaRegistryClient({
    baseURLs: [url],
    basicAuthCredentials: { credentialsSource: "USER_INFO", userInfo: process.env.LOGIN },
  });
  const deserializer = new AvroDeserializer(client, SerdeType.VALUE, {
    logicalTypes,
    subjectNameStrategyType: SubjectNameStrategyType.TOPIC,
  });
  for (const line of fs.readFileSync(0, "ascii").split("\n").filter(Boolean)) {
    console.log(JSON.stringify(await deserializer.deserialize(topic, Buffer.from(line, "base64"))));
  }
}

main(...process.argv.slice(2));
