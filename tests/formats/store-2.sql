BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('2');
CREATE TABLE documents (
	kind VARCHAR NOT NULL, 
	id VARCHAR NOT NULL, 
	json TEXT NOT NULL, 
	PRIMARY KEY (kind, id)
);
INSERT INTO "documents" VALUES('class','78db6d794125','{"name":"終わった授業","theme":"","minutes":null,"language":null,"exam":false,"introductions":true,"rubric":[{"id":"a","name":"協調性","most":5}],"id":"78db6d794125","created":"2027-01-04T15:44:53.274+00:00","groups":[{"name":"1班","meeting":"d84ab90c153a3a75","people":[{"name":"田中","number":"","id":"daf6d3dcf538","marks":{"a":4},"comment":""}]}],"earlier":[],"notes":[],"started":null,"over":false}');
CREATE TABLE events (
	meeting VARCHAR NOT NULL, 
	seq INTEGER NOT NULL, 
	type VARCHAR NOT NULL, 
	json TEXT NOT NULL, 
	PRIMARY KEY (meeting, seq), 
	FOREIGN KEY(meeting) REFERENCES meetings (id)
);
INSERT INTO "events" VALUES('d84ab90c153a3a75',1,'ack','{"seq":1,"type":"ack","samples":229376}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',2,'meeting','{"seq":2,"type":"meeting","language":"en","models":{"words":"fake","engine":"fake","segmentation":"built-in","embedding":"fake","text":"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',3,'words','{"seq":3,"type":"words","words":[{"text":"w0","start":0.03,"end":0.35,"confidence":1.0},{"text":"w1","start":0.35,"end":0.67,"confidence":1.0},{"text":"w2","start":0.67,"end":0.99,"confidence":1.0},{"text":"w3","start":0.99,"end":1.31,"confidence":1.0},{"text":"w4","start":1.31,"end":1.63,"confidence":1.0},{"text":"w5","start":1.63,"end":1.95,"confidence":1.0},{"text":"w6","start":1.95,"end":2.27,"confidence":1.0},{"text":"w7","start":2.27,"end":2.59,"confidence":1.0},{"text":"w8","start":2.59,"end":2.91,"confidence":1.0},{"text":"w9","start":2.91,"end":3.23,"confidence":1.0},{"text":"w10","start":3.23,"end":3.55,"confidence":1.0},{"text":"w11","start":3.55,"end":3.87,"confidence":1.0},{"text":"w12","start":3.87,"end":4.19,"confidence":1.0},{"text":"w13","start":4.19,"end":4.51,"confidence":1.0},{"text":"w14","start":4.51,"end":4.83,"confidence":1.0},{"text":"w15","start":4.83,"end":5.15,"confidence":1.0},{"text":"w16","start":5.15,"end":5.47,"confidence":1.0},{"text":"w17","start":5.47,"end":5.79,"confidence":1.0},{"text":"w18","start":5.79,"end":6.11,"confidence":1.0},{"text":"w19","start":6.11,"end":6.43,"confidence":1.0}]}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',4,'turns','{"seq":4,"type":"turns","turns":[{"id":"t1","speaker":"S1","start":0.0,"end":6.43},{"id":"t14","speaker":"S2","start":7.82,"end":13.82}],"removed":[]}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',5,'progress','{"seq":5,"type":"progress","received":14.34,"analysed":14.34}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',6,'words','{"seq":6,"type":"words","words":[{"text":"w20","start":7.94,"end":8.25,"confidence":1.0},{"text":"w21","start":8.26,"end":8.57,"confidence":1.0},{"text":"w22","start":8.58,"end":8.89,"confidence":1.0},{"text":"w23","start":8.9,"end":9.21,"confidence":1.0},{"text":"w24","start":9.22,"end":9.53,"confidence":1.0},{"text":"w25","start":9.54,"end":9.85,"confidence":1.0},{"text":"w26","start":9.86,"end":10.17,"confidence":1.0},{"text":"w27","start":10.18,"end":10.49,"confidence":1.0},{"text":"w28","start":10.5,"end":10.81,"confidence":1.0},{"text":"w29","start":10.82,"end":11.13,"confidence":1.0},{"text":"w30","start":11.14,"end":11.45,"confidence":1.0},{"text":"w31","start":11.46,"end":11.77,"confidence":1.0},{"text":"w32","start":11.78,"end":12.09,"confidence":1.0},{"text":"w33","start":12.1,"end":12.41,"confidence":1.0},{"text":"w34","start":12.42,"end":12.73,"confidence":1.0},{"text":"w35","start":12.74,"end":13.05,"confidence":1.0},{"text":"w36","start":13.06,"end":13.37,"confidence":1.0},{"text":"w37","start":13.38,"end":13.69,"confidence":1.0},{"text":"w38","start":13.7,"end":14.01,"confidence":1.0},{"text":"w39","start":14.02,"end":14.33,"confidence":1.0}]}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',7,'turns','{"seq":7,"type":"turns","turns":[{"id":"t14","speaker":"S2","start":7.82,"end":14.34}],"removed":[]}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',8,'utterance','{"seq":8,"type":"utterance","utterance":{"id":"u1","speaker":"S1","start":0.03,"end":6.43,"text":"w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11 w12 w13 w14 w15 w16 w17 w18 w19","role":"statement","audibility":1.0,"corrected":[]}}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',9,'utterance','{"seq":9,"type":"utterance","utterance":{"id":"u2","speaker":"S2","start":7.94,"end":14.33,"text":"w20 w21 w22 w23 w24 w25 w26 w27 w28 w29 w30 w31 w32 w33 w34 w35 w36 w37 w38 w39","role":"statement","audibility":1.0,"corrected":[]}}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',10,'segment','{"seq":10,"type":"segment","segment":{"id":"s1","first":0,"last":1,"start":0.03,"end":14.33,"title":"w20 w21 w22 w23 w24 w25 w26 w2","effectiveness":{"score":1.18,"level":"low","confidence":0.98,"reasonableness":1.28,"dimensions":{"credibility":1.9,"emotional_appeal":1.0,"clarity":1.33,"appropriateness":1.62,"arrangement":1.73},"evidence":[{"utterance":"u2","effect":0.71},{"utterance":"u1","effect":0.68}]},"final":false,"corrected":[]}}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',11,'segment','{"seq":11,"type":"segment","segment":{"id":"s1","first":0,"last":1,"start":0.03,"end":14.33,"title":"w20 w21 w22 w23 w24 w25 w26 w2","effectiveness":{"score":1.18,"level":"low","confidence":0.98,"reasonableness":1.28,"dimensions":{"credibility":1.9,"emotional_appeal":1.0,"clarity":1.33,"appropriateness":1.62,"arrangement":1.73},"evidence":[{"utterance":"u2","effect":0.71},{"utterance":"u1","effect":0.68}]},"final":true,"corrected":[]}}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',12,'progress','{"seq":12,"type":"progress","received":14.34,"analysed":14.34}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',13,'ended','{"seq":13,"type":"ended"}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',14,'consent','{"seq":14,"type":"consent","notice":"Recorded.","at":"2027-01-04T15:44:53.462+00:00","by":"owner"}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',15,'ended','{"seq":15,"type":"ended"}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',16,'speaker','{"seq":16,"type":"speaker","speaker":{"id":"S1","name":"田中","merged_into":null,"excluded":false,"corrected":["name"]}}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',17,'corrected','{"seq":17,"type":"corrected","removed":[]}');
INSERT INTO "events" VALUES('d84ab90c153a3a75',18,'ended','{"seq":18,"type":"ended"}');
INSERT INTO "events" VALUES('eb0147c119287841',1,'meeting','{"seq":1,"type":"meeting","language":"en","models":{"words":"fake","engine":"fake","segmentation":"built-in","embedding":"fake","text":"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}}');
INSERT INTO "events" VALUES('eb0147c119287841',2,'words','{"seq":2,"type":"words","words":[{"text":"w0","start":0.03,"end":0.35,"confidence":1.0},{"text":"w1","start":0.35,"end":0.67,"confidence":1.0},{"text":"w2","start":0.67,"end":0.99,"confidence":1.0},{"text":"w3","start":0.99,"end":1.31,"confidence":1.0},{"text":"w4","start":1.31,"end":1.63,"confidence":1.0},{"text":"w5","start":1.63,"end":1.95,"confidence":1.0},{"text":"w6","start":1.95,"end":2.27,"confidence":1.0},{"text":"w7","start":2.27,"end":2.59,"confidence":1.0},{"text":"w8","start":2.59,"end":2.91,"confidence":1.0},{"text":"w9","start":2.91,"end":3.23,"confidence":1.0},{"text":"w10","start":3.23,"end":3.55,"confidence":1.0},{"text":"w11","start":3.55,"end":3.87,"confidence":1.0},{"text":"w12","start":3.87,"end":4.19,"confidence":1.0},{"text":"w13","start":4.19,"end":4.51,"confidence":1.0},{"text":"w14","start":4.51,"end":4.83,"confidence":1.0},{"text":"w15","start":4.83,"end":5.15,"confidence":1.0},{"text":"w16","start":5.15,"end":5.47,"confidence":1.0},{"text":"w17","start":5.47,"end":5.79,"confidence":1.0},{"text":"w18","start":5.79,"end":6.11,"confidence":1.0},{"text":"w19","start":6.11,"end":6.43,"confidence":1.0}]}');
INSERT INTO "events" VALUES('eb0147c119287841',3,'turns','{"seq":3,"type":"turns","turns":[{"id":"t1","speaker":"S1","start":0.0,"end":6.43}],"removed":[]}');
INSERT INTO "events" VALUES('eb0147c119287841',4,'progress','{"seq":4,"type":"progress","received":7.0,"analysed":7.0}');
INSERT INTO "events" VALUES('eb0147c119287841',5,'ack','{"seq":5,"type":"ack","samples":112000}');
INSERT INTO "events" VALUES('eb0147c119287841',6,'utterance','{"seq":6,"type":"utterance","utterance":{"id":"u1","speaker":"S1","start":0.03,"end":6.43,"text":"w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11 w12 w13 w14 w15 w16 w17 w18 w19","role":"statement","audibility":1.0,"corrected":[]}}');
INSERT INTO "events" VALUES('eb0147c119287841',7,'segment','{"seq":7,"type":"segment","segment":{"id":"s1","first":0,"last":0,"start":0.03,"end":6.43,"title":"w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 ","effectiveness":null,"unscored":"too_short","final":false,"corrected":[]}}');
INSERT INTO "events" VALUES('eb0147c119287841',8,'progress','{"seq":8,"type":"progress","received":7.0,"analysed":7.0}');
CREATE TABLE format (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "format" VALUES(2);
CREATE TABLE links (
	id VARCHAR NOT NULL, 
	token VARCHAR NOT NULL, 
	meeting VARCHAR NOT NULL, 
	scope VARCHAR NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (token), 
	FOREIGN KEY(meeting) REFERENCES meetings (id)
);
INSERT INTO "links" VALUES('abb09f417b22fe07','fixture','d84ab90c153a3a75','record');
CREATE TABLE meetings (
	id VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	started VARCHAR NOT NULL, setup JSON DEFAULT '{}' NOT NULL, status VARCHAR DEFAULT 'open' NOT NULL, seq INTEGER DEFAULT '0' NOT NULL, leased DOUBLE DEFAULT '0' NOT NULL, heard DOUBLE DEFAULT '0' NOT NULL, owner VARCHAR, text TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "meetings" VALUES('d84ab90c153a3a75','終わった授業 1班','2027-01-04T15:44:53.293+00:00','{"language": null, "topics": "fine", "speakers": null, "terms": [], "theme": "", "minutes": null, "names": ["\u7530\u4e2d"], "keep_audio": true, "lesson": "78db6d794125", "exam": false}','ended',18,0.0,1.79907749330733823778e+09,'ebc3f0f878fd85e7',NULL);
INSERT INTO "meetings" VALUES('eb0147c119287841','interrupted','2027-01-04T15:44:53.498+00:00','{"language": "en", "topics": "fine", "speakers": null, "terms": [], "theme": "", "minutes": null, "names": [], "keep_audio": true, "lesson": null, "exam": false}','open',8,0.0,1.79907749450237083432e+09,'ebc3f0f878fd85e7',NULL);
CREATE INDEX ix_meetings_status ON meetings (status);
CREATE INDEX ix_links_meeting ON links (meeting);
COMMIT;
