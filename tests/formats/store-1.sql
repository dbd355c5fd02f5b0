BEGIN TRANSACTION;
CREATE TABLE events (
	meeting VARCHAR NOT NULL, 
	seq INTEGER NOT NULL, 
	type VARCHAR NOT NULL, 
	json TEXT NOT NULL, 
	PRIMARY KEY (meeting, seq), 
	FOREIGN KEY(meeting) REFERENCES meetings (id)
);
INSERT INTO "events" VALUES('2333c268131ca76b',1,'ack','{"seq":1,"type":"ack","samples":229376}');
INSERT INTO "events" VALUES('2333c268131ca76b',2,'meeting','{"seq":2,"type":"meeting","language":"en","models":{"words":"fake","engine":"fake","segmentation":"built-in","embedding":"fake","text":"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}}');
INSERT INTO "events" VALUES('2333c268131ca76b',3,'words','{"seq":3,"type":"words","words":[{"text":"w0","start":0.03,"end":0.35,"confidence":1.0},{"text":"w1","start":0.35,"end":0.67,"confidence":1.0},{"text":"w2","start":0.67,"end":0.99,"confidence":1.0},{"text":"w3","start":0.99,"end":1.31,"confidence":1.0},{"text":"w4","start":1.31,"end":1.63,"confidence":1.0},{"text":"w5","start":1.63,"end":1.95,"confidence":1.0},{"text":"w6","start":1.95,"end":2.27,"confidence":1.0},{"text":"w7","start":2.27,"end":2.59,"confidence":1.0},{"text":"w8","start":2.59,"end":2.91,"confidence":1.0},{"text":"w9","start":2.91,"end":3.23,"confidence":1.0},{"text":"w10","start":3.23,"end":3.55,"confidence":1.0},{"text":"w11","start":3.55,"end":3.87,"confidence":1.0},{"text":"w12","start":3.87,"end":4.19,"confidence":1.0},{"text":"w13","start":4.19,"end":4.51,"confidence":1.0},{"text":"w14","start":4.51,"end":4.83,"confidence":1.0},{"text":"w15","start":4.83,"end":5.15,"confidence":1.0},{"text":"w16","start":5.15,"end":5.47,"confidence":1.0},{"text":"w17","start":5.47,"end":5.79,"confidence":1.0},{"text":"w18","start":5.79,"end":6.11,"confidence":1.0},{"text":"w19","start":6.11,"end":6.43,"confidence":1.0}]}');
INSERT INTO "events" VALUES('2333c268131ca76b',4,'turns','{"seq":4,"type":"turns","turns":[{"id":"t1","speaker":"S1","start":0.0,"end":6.43},{"id":"t14","speaker":"S2","start":7.82,"end":13.82}],"removed":[]}');
INSERT INTO "events" VALUES('2333c268131ca76b',5,'progress','{"seq":5,"type":"progress","received":14.34,"analysed":14.34}');
INSERT INTO "events" VALUES('2333c268131ca76b',6,'words','{"seq":6,"type":"words","words":[{"text":"w20","start":7.94,"end":8.25,"confidence":1.0},{"text":"w21","start":8.26,"end":8.57,"confidence":1.0},{"text":"w22","start":8.58,"end":8.89,"confidence":1.0},{"text":"w23","start":8.9,"end":9.21,"confidence":1.0},{"text":"w24","start":9.22,"end":9.53,"confidence":1.0},{"text":"w25","start":9.54,"end":9.85,"confidence":1.0},{"text":"w26","start":9.86,"end":10.17,"confidence":1.0},{"text":"w27","start":10.18,"end":10.49,"confidence":1.0},{"text":"w28","start":10.5,"end":10.81,"confidence":1.0},{"text":"w29","start":10.82,"end":11.13,"confidence":1.0},{"text":"w30","start":11.14,"end":11.45,"confidence":1.0},{"text":"w31","start":11.46,"end":11.77,"confidence":1.0},{"text":"w32","start":11.78,"end":12.09,"confidence":1.0},{"text":"w33","start":12.1,"end":12.41,"confidence":1.0},{"text":"w34","start":12.42,"end":12.73,"confidence":1.0},{"text":"w35","start":12.74,"end":13.05,"confidence":1.0},{"text":"w36","start":13.06,"end":13.37,"confidence":1.0},{"text":"w37","start":13.38,"end":13.69,"confidence":1.0},{"text":"w38","start":13.7,"end":14.01,"confidence":1.0},{"text":"w39","start":14.02,"end":14.33,"confidence":1.0}]}');
INSERT INTO "events" VALUES('2333c268131ca76b',7,'turns','{"seq":7,"type":"turns","turns":[{"id":"t14","speaker":"S2","start":7.82,"end":14.34}],"removed":[]}');
INSERT INTO "events" VALUES('2333c268131ca76b',8,'utterance','{"seq":8,"type":"utterance","utterance":{"id":"u1","speaker":"S1","start":0.03,"end":6.43,"text":"w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11 w12 w13 w14 w15 w16 w17 w18 w19","role":"statement","audibility":1.0,"corrected":[]}}');
INSERT INTO "events" VALUES('2333c268131ca76b',9,'utterance','{"seq":9,"type":"utterance","utterance":{"id":"u2","speaker":"S2","start":7.94,"end":14.33,"text":"w20 w21 w22 w23 w24 w25 w26 w27 w28 w29 w30 w31 w32 w33 w34 w35 w36 w37 w38 w39","role":"statement","audibility":1.0,"corrected":[]}}');
INSERT INTO "events" VALUES('2333c268131ca76b',10,'segment','{"seq":10,"type":"segment","segment":{"id":"s1","first":0,"last":1,"start":0.03,"end":14.33,"title":"w20 w21 w22 w23 w24 w25 w26 w2","effectiveness":{"score":1.18,"level":"low","confidence":0.98,"reasonableness":1.28,"dimensions":{"credibility":1.9,"emotional_appeal":1.0,"clarity":1.33,"appropriateness":1.62,"arrangement":1.73},"evidence":[{"utterance":"u2","effect":0.71},{"utterance":"u1","effect":0.68}]},"final":false,"corrected":[]}}');
INSERT INTO "events" VALUES('2333c268131ca76b',11,'segment','{"seq":11,"type":"segment","segment":{"id":"s1","first":0,"last":1,"start":0.03,"end":14.33,"title":"w20 w21 w22 w23 w24 w25 w26 w2","effectiveness":{"score":1.18,"level":"low","confidence":0.98,"reasonableness":1.28,"dimensions":{"credibility":1.9,"emotional_appeal":1.0,"clarity":1.33,"appropriateness":1.62,"arrangement":1.73},"evidence":[{"utterance":"u2","effect":0.71},{"utterance":"u1","effect":0.68}]},"final":true,"corrected":[]}}');
INSERT INTO "events" VALUES('2333c268131ca76b',12,'progress','{"seq":12,"type":"progress","received":14.34,"analysed":14.34}');
INSERT INTO "events" VALUES('2333c268131ca76b',13,'ended','{"seq":13,"type":"ended"}');
INSERT INTO "events" VALUES('42256b97ea6df773',1,'meeting','{"seq":1,"type":"meeting","language":"en","models":{"words":"fake","engine":"fake","segmentation":"built-in","embedding":"fake","text":"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}}');
INSERT INTO "events" VALUES('42256b97ea6df773',2,'words','{"seq":2,"type":"words","words":[{"text":"w0","start":0.03,"end":0.35,"confidence":1.0},{"text":"w1","start":0.35,"end":0.67,"confidence":1.0},{"text":"w2","start":0.67,"end":0.99,"confidence":1.0},{"text":"w3","start":0.99,"end":1.31,"confidence":1.0},{"text":"w4","start":1.31,"end":1.63,"confidence":1.0},{"text":"w5","start":1.63,"end":1.95,"confidence":1.0},{"text":"w6","start":1.95,"end":2.27,"confidence":1.0},{"text":"w7","start":2.27,"end":2.59,"confidence":1.0},{"text":"w8","start":2.59,"end":2.91,"confidence":1.0},{"text":"w9","start":2.91,"end":3.23,"confidence":1.0},{"text":"w10","start":3.23,"end":3.55,"confidence":1.0},{"text":"w11","start":3.55,"end":3.87,"confidence":1.0},{"text":"w12","start":3.87,"end":4.19,"confidence":1.0},{"text":"w13","start":4.19,"end":4.51,"confidence":1.0},{"text":"w14","start":4.51,"end":4.83,"confidence":1.0},{"text":"w15","start":4.83,"end":5.15,"confidence":1.0},{"text":"w16","start":5.15,"end":5.47,"confidence":1.0},{"text":"w17","start":5.47,"end":5.79,"confidence":1.0},{"text":"w18","start":5.79,"end":6.11,"confidence":1.0},{"text":"w19","start":6.11,"end":6.43,"confidence":1.0}]}');
INSERT INTO "events" VALUES('42256b97ea6df773',3,'turns','{"seq":3,"type":"turns","turns":[{"id":"t1","speaker":"S1","start":0.0,"end":6.43}],"removed":[]}');
INSERT INTO "events" VALUES('42256b97ea6df773',4,'progress','{"seq":4,"type":"progress","received":7.5,"analysed":7.5}');
INSERT INTO "events" VALUES('42256b97ea6df773',5,'ack','{"seq":5,"type":"ack","samples":120000}');
CREATE TABLE format (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "format" VALUES(1);
CREATE TABLE meetings (
	id VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	started VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "meetings" VALUES('2333c268131ca76b','終わった議論','2027-01-04T15:19:17.704+00:00');
INSERT INTO "meetings" VALUES('42256b97ea6df773','interrupted','2027-01-04T15:19:17.892+00:00');
COMMIT;
