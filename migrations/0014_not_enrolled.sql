ALTER TABLE "turnaways" RENAME TO "not_enrolled";--> statement-breakpoint
ALTER TABLE "not_enrolled" RENAME CONSTRAINT "turnaways_run_id_visitor_pk" TO "not_enrolled_run_id_visitor_pk";--> statement-breakpoint
ALTER TABLE "not_enrolled" RENAME CONSTRAINT "turnaways_run_id_runs_id_fk" TO "not_enrolled_run_id_runs_id_fk";
