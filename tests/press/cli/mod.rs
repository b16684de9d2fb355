mod binary;
mod output;
mod run;
