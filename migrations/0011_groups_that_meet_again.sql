ALTER TABLE "conversations" ADD COLUMN "group_id" bigint;--> statement-breakpoint
ALTER TABLE "lobby" ADD COLUMN "last_meeting" bigint;--> statement-breakpoint
CREATE UNIQUE INDEX "conversations_one_meeting" ON "conversations" USING btree ("group_id","step","round") WHERE "conversations"."group_id" is not null;