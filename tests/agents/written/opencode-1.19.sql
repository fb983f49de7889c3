CREATE TABLE `message` (
          `id` text PRIMARY KEY,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_message_session_id_session_id_fk` FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON DELETE CASCADE
        );
INSERT INTO "message" VALUES('msg_2ad21ef68001s0IKR0T57W8SqP','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201012072,1798201032337,'{"role":"user","time":{"created":1798201012072},"agent":"build","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5"},"summary":{"diffs":[]}}');
INSERT INTO "message" VALUES('msg_2ad21f05e001z9lEr3PNegHmmd','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201012318,1798201032253,'{"parentID":"msg_2ad21ef68001s0IKR0T57W8SqP","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/srv/shop","root":"/srv/shop"},"cost":0.000375,"tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"claude-sonnet-4-5","providerID":"anthropic","time":{"created":1798201012318,"completed":1798201032251},"finish":"tool-calls"}');
INSERT INTO "message" VALUES('msg_2ad224ffd001yQezY4u46abUgv','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201036797,1798201038637,'{"role":"user","time":{"created":1798201036797},"agent":"build","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5"},"summary":{"diffs":[]}}');
INSERT INTO "message" VALUES('msg_2ad22509a001wkKrCqMyOWpKS1','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201036954,1798201038103,'{"parentID":"msg_2ad224ffd001yQezY4u46abUgv","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/srv/shop","root":"/srv/shop"},"cost":0.000375,"tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"modelID":"claude-sonnet-4-5","providerID":"anthropic","time":{"created":1798201036954,"completed":1798201038051},"finish":"stop"}');
INSERT INTO "message" VALUES('msg_2ad226baf001sXfuYzEDTklA4L','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201043887,1798201043888,'{"time":{"created":1798201043887},"role":"user","agent":"build","model":{"providerID":"anthropic","modelID":"claude-sonnet-4-5"}}');
INSERT INTO "message" VALUES('msg_2ad226c1a001vsRnYUYTo6rGb1','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201043994,1798201044272,'{"parentID":"msg_2ad226baf001sXfuYzEDTklA4L","mode":"build","agent":"build","cost":0,"path":{"cwd":"/srv/shop","root":"/srv/shop"},"time":{"created":1798201043994,"completed":1798201044219},"role":"assistant","tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}},"modelID":"claude-sonnet-4-5","providerID":"anthropic"}');
CREATE TABLE `part` (
          `id` text PRIMARY KEY,
          `message_id` text NOT NULL,
          `session_id` text NOT NULL,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `data` text NOT NULL,
          CONSTRAINT `fk_part_message_id_message_id_fk` FOREIGN KEY (`message_id`) REFERENCES `message`(`id`) ON DELETE CASCADE
        );
INSERT INTO "part" VALUES('prt_2ad21ef70001VMrLoh4DdQQhb8','msg_2ad21ef68001s0IKR0T57W8SqP','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201012131,1798201012138,'{"type":"text","text":"list the files RUN[ls]"}');
INSERT INTO "part" VALUES('prt_2ad2229fa001SDfd5ROFHWgy2n','msg_2ad21f05e001z9lEr3PNegHmmd','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201027066,1798201027076,'{"snapshot":"e0edb93004ffd49239f5382d0af52fadcf157ec4","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2ad222a1f001BGExu7V2rdUqVQ','msg_2ad21f05e001z9lEr3PNegHmmd','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201027104,1798201031759,'{"type":"tool","tool":"bash","callID":"toolu_f805e21d66a149b1893c","state":{"status":"error","input":{"command":"ls"},"error":"The user rejected permission to use this specific tool call.","time":{"start":1798201027224,"end":1798201031725}}}');
INSERT INTO "part" VALUES('prt_2ad223dae001OjVqM2v8iDS23f','msg_2ad21f05e001z9lEr3PNegHmmd','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201032110,1798201032113,'{"reason":"tool-calls","snapshot":"e0edb93004ffd49239f5382d0af52fadcf157ec4","type":"step-finish","tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0.000375}');
INSERT INTO "part" VALUES('prt_2ad225010001rJGMJgLXzRUfHa','msg_2ad224ffd001yQezY4u46abUgv','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201036838,1798201036861,'{"type":"text","text":"no, always use tabs"}');
INSERT INTO "part" VALUES('prt_2ad2252b1001H1pIV9yWzUdGuk','msg_2ad22509a001wkKrCqMyOWpKS1','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201037489,1798201037491,'{"snapshot":"e0edb93004ffd49239f5382d0af52fadcf157ec4","type":"step-start"}');
INSERT INTO "part" VALUES('prt_2ad2252ce001PIhbA35NaB55sJ','msg_2ad22509a001wkKrCqMyOWpKS1','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201037519,1798201037578,'{"type":"text","text":"mock reply","time":{"start":1798201037518,"end":1798201037554}}');
INSERT INTO "part" VALUES('prt_2ad2253e7001x54P9snc2QDHmh','msg_2ad22509a001wkKrCqMyOWpKS1','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201037800,1798201037818,'{"reason":"stop","snapshot":"e0edb93004ffd49239f5382d0af52fadcf157ec4","type":"step-finish","tokens":{"total":105,"input":100,"output":5,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0.000375}');
INSERT INTO "part" VALUES('prt_2ad226bd6001bTCWp1aZxwwwjQ','msg_2ad226baf001sXfuYzEDTklA4L','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201043926,1798201043960,'{"type":"text","text":"The following tool was executed by the user","synthetic":true}');
INSERT INTO "part" VALUES('prt_2ad226c3a0014yuL4uOzkiS5H2','msg_2ad226c1a001vsRnYUYTo6rGb1','ses_d52de11d0ffeeTf2R8feNUhe9T',1798201044027,1798201044296,'{"type":"tool","tool":"bash","callID":"01MAPJ4V1TGCYE6GH6SJ1ZNZEF","state":{"status":"completed","time":{"start":1798201044025,"end":1798201044219},"input":{"command":"echo hi"},"title":"","metadata":{"output":"hi\n"},"output":"hi\n"}}');
CREATE TABLE `session` (
          `id` text PRIMARY KEY,
          `project_id` text NOT NULL,
          `workspace_id` text,
          `parent_id` text,
          `slug` text NOT NULL,
          `directory` text NOT NULL,
          `path` text,
          `title` text NOT NULL,
          `version` text NOT NULL,
          `share_url` text,
          `summary_additions` integer,
          `summary_deletions` integer,
          `summary_files` integer,
          `summary_diffs` text,
          `metadata` text,
          `cost` real DEFAULT 0 NOT NULL,
          `tokens_input` integer DEFAULT 0 NOT NULL,
          `tokens_output` integer DEFAULT 0 NOT NULL,
          `tokens_reasoning` integer DEFAULT 0 NOT NULL,
          `tokens_cache_read` integer DEFAULT 0 NOT NULL,
          `tokens_cache_write` integer DEFAULT 0 NOT NULL,
          `revert` text,
          `permission` text,
          `agent` text,
          `model` text,
          `time_created` integer NOT NULL,
          `time_updated` integer NOT NULL,
          `time_compacting` integer,
          `time_archived` integer,
          CONSTRAINT `fk_session_project_id_project_id_fk` FOREIGN KEY (`project_id`) REFERENCES `project`(`id`) ON DELETE CASCADE
        );
INSERT INTO "session" VALUES('ses_d52de11d0ffeeTf2R8feNUhe9T','global',NULL,NULL,'neon-star','/srv/shop','','mock reply','1.19.5',NULL,0,0,0,NULL,NULL,0.00075,200,10,0,0,0,NULL,NULL,'build','{"id":"claude-sonnet-4-5","providerID":"anthropic"}',1798201011759,1798201038306,NULL,NULL);
