CREATE TABLE results (
    id text,
    url text,
    sku text,
    name text,
    price numeric,
    stock numeric,
    added text,
    tags jsonb,
    sale text,
    problems jsonb
);
CREATE TABLE weir_tables (
    name text NOT NULL,
    writer text NOT NULL,
    notes text
);
INSERT INTO results VALUES ('0-0', 'http://127.0.0.1:43799/a.html', '1', 'Lamp', 24.5, 3, '2024-03-05', '["x"]', NULL, NULL);
INSERT INTO results VALUES ('0-0', 'http://127.0.0.1:43799/a.html', '2', 'Desk', 0.1234567890123456789012, 4, '2024-03-06', '[]', NULL, NULL);
INSERT INTO weir_tables VALUES ('results', 'b36ee61c-9416-4f94-8697-d31613240a21', '{"version":1,"tail":false,"source":"43105bb2-9d68-4a7b-a2fa-ff50ae485f12","key":"sku","stale":false,"keyField":{"part":"VALUE","field":"sku"},"columns":[{"part":"RESULT","field":"problems","column":"problems","type":"JSON","used":false},{"part":"RESULT","field":"id","column":"id","type":"TEXT","used":true},{"part":"RESULT","field":"url","column":"url","type":"TEXT","used":true},{"part":"VALUE","field":"sku","column":"sku","type":"TEXT","used":true},{"part":"VALUE","field":"name","column":"name","type":"TEXT","used":true},{"part":"VALUE","field":"price","column":"price","type":"NUMBER","used":true},{"part":"VALUE","field":"stock","column":"stock","type":"NUMBER","used":true},{"part":"VALUE","field":"added","column":"added","type":"TEXT","used":true},{"part":"VALUE","field":"tags","column":"tags","type":"JSON","used":true},{"part":"VALUE","field":"sale","column":"sale","type":"TEXT","used":false}],"checkpoint":{"position":{"weir.failures-0":0,"weir.done-0":2,"weir.results-0":3},"outputs":{"shape":"table ","failureFile":"","failureBytes":0,"tally":{"reasons":{},"unmatched":{},"counts":{"misfits":0,"keyless":0,"cancelled":0,"truncated":0,"emptyJobs":0,"replacing":0,"results":2},"missing":{"sale":2,"tags":1},"filled":{"added":2,"price":2,"name":2,"stock":2,"sku":2,"tags":1}}}}}');
ALTER TABLE ONLY weir_tables
    ADD CONSTRAINT weir_tables_pkey PRIMARY KEY (name);
CREATE INDEX weir_key_e7ff0ecc7e8e472d83293bc4c3a6356e ON results USING hash (sku);
